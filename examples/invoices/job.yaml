description: File invoices by year and keep a ledger of them
input: inbox
when: lower(text) contains "invoice"
steps:
  - extract:
      fields:
        - number: 'Invoice (?:No\.?|Number):?\s*(\w[\w-]*)'
        - date: 'Invoice date:\s*(.+)'
        - total
      types: {date: date, total: number}
      required: [number, date, total]
  - rename: "{date:%Y}/{date}_{number}"
  - format:
      to: ledger.csv
      mode: append
