description: List every file below a folder with its type, size and date, reading none of them
recursive: true
vars:
  to: inventory.csv # or .xlsx, .json, .md...
steps:
  - format:
      to: "{to}"
      columns: [path, type, size, modified]
