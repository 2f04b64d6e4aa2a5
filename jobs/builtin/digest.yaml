description: Summarize a folder's documents, mail and logs in one Markdown digest, with a local model
include: ["*.md", "*.txt", "*.pdf", "*.docx", "*.html", "*.eml", "*.vtt", "*.srt", "*.log"]
vars:
  to: digest.md
steps:
  - summarize:
      skill: auto
      to: "{to}"
