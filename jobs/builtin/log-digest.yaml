description: Print the kinds of error that logs have gained since the last run, and mark those never seen before
recursive: true # Each container has a folder of its own.
include:
  - "*.log"
  - "*.log[.-]*"
  - "{syslog,messages,secure,maillog,*error_log,*.err,catalina.out,nohup.out}{,[.-][0-9]*}"
vars:
  kinds: error-kinds.csv # Delete a row, and that kind is new again.
tables:
  known: "{kinds}"
steps:
  - extract:
      from: log
      new: true
      fields: [kind, message]
      where: level in ["WARNING", "ERROR", "FATAL"] and (level != "WARNING" or message contains ", in <module>") # Python's crash may hide below a warning.
      enable_warning: false # An access log has no levels, and that is no news.
  - group:
      by: {kind: 'kind ?? "(no message)"'}
      set: {count: count(), example: first(message)}
  - format:
      to: "-"
      as: table
      columns:
        - count
        - new: 'known[kind] == nil ? "new" : ""'
        - kind
      sort: [-count]
  - format:
      to: "{kinds}"
      columns: [kind, example]
      mode: append
      key: [kind]
    when: known[kind] == nil
