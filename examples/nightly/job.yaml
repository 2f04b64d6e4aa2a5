description: Keep a table of every error, and a digest of those in today's logs
input: logs
include: "*.log"
steps:
  - extract:
      fields: [date, level, message]
      where: level >= "ERROR"
      enable_warning: false # An access log has no levels, and that is no news.
  - format: {to: errors.csv, mode: append}
  - summarize: {skill: incident, to: digest.md}
