description: Collect the errors of the logs directly in a folder, rotated ones too, in one table that grows from run to run
include:
  - "*.log"
  - "*.log[.-]*"
  - "{syslog,messages,secure,maillog,*error_log,*.err,catalina.out,nohup.out}{,[.-][0-9]*}"
vars:
  to: errors.csv # or .xlsx, .jsonl, .md...
steps:
  - when: ext in ["json", "yaml", "yml", "xlsx"] # An export, such as app.log.json, is read as what it is.
    extract: &errors
      fields: [date, level, message]
      where: level in ["WARNING", "ERROR", "FATAL"] and (level != "WARNING" or message contains ", in <module>") # Python's crash may hide below a warning.
      enable_warning: false # An access log has no levels, and that is no news. A log whose errors cannot be told is still warned of.
  - when: ext not in ["json", "yaml", "yml", "xlsx"]
    extract: {<<: *errors, from: log}
  - format:
      to: "{to}"
      mode: append
