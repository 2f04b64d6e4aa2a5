description: Date the logs, collect their errors, and write a report
input: logs
include: "*.log"
steps:
  - rename: "{date}_{name}"
  - extract:
      fields: [date, level, message]
      where: level == "ERROR"
  - format: {to: errors.csv}
  - summarize: {to: report.md}
