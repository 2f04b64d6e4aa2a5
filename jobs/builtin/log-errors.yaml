description: Collect the errors of the logs directly in a folder, rotated ones too, in one table that grows from run to run
include:
  - "*.log"
  - "*.log[.-]*"
  - "{syslog,messages,secure,maillog,*error_log,*.err,catalina.out,nohup.out}{,[.-][0-9]*}"
vars:
  to: errors.csv # or .xlsx, .jsonl, .md...
steps:
  - extract:
      from: log
      fields: [date, level, message]
      where: level in ["ERROR", "FATAL"]
      enable_warning: false # An access log has no levels, and that is no news. A log whose errors cannot be told is still warned of.
  - format:
      to: "{to}"
      mode: append
