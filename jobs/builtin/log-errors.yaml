description: Collect the errors of every log, rotated ones too, in one table that grows from run to run
include: ["*.log", "*.log.*", "*.log-*"]
vars:
  to: errors.csv # or .xlsx, .jsonl, .md...
steps:
  - extract:
      fields: [date, level, message]
      where: level in ["ERROR", "FATAL"]
      enable_warning: false # An access log has no levels, and that is no news. A log whose errors cannot be told is still warned of.
  - format:
      to: "{to}"
      mode: append
