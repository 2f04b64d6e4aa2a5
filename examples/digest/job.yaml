description: One digest of a team's notes, each summarized by the skill that fits it
input: notes
steps:
  - summarize: {skill: auto, to: digest.md}
