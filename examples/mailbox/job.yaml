description: List a mailbox in a spreadsheet, newest first, and count who writes most
input: mail
include: ["*.mbox", "*.eml"]
steps:
  - extract: [date, from, subject, attachments]
  - format:
      to: messages.xlsx
      sort: -date
  - format:
      to: senders.md
      count_by: from
