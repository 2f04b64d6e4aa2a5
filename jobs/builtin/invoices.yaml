description: File invoices and receipts by year, from PDFs, scans, e-invoices and mail, and book each once in a ledger
ocr: true
vars:
  to: . # --set to=~/Documents/Invoices files them elsewhere
  ledger: invoices.csv # in that folder; or .xlsx, .jsonl...
steps:
  - when: ext in ["pdf", "xml", "jpg", "jpeg", "png", "tif", "tiff", "webp", "heic"]
    stop: true
    steps:
      - &read
        extract: {from: invoice, enable_warning: false}
      - when: count > 0 # What is no invoice is left alone, and nothing is said of it.
        steps: &file
          - extract: {from: invoice, required: [vendor, number, date, total], enable_warning: false}
          - rename:
              pattern: "{to}/{date:%Y}/{date}_{vendor}_{number}"
              on_conflict: dedupe
          - format:
              to: "{to}/{ledger}"
              mode: append
              # The vendor is no part of the key: a page, its scan and its XML may each spell it otherwise.
              key: [number, date, total]
  - unpack: # Mail, which stays as it is.
      entries: ["*.pdf", "*.xml", "*.jpg", "*.jpeg", "*.png", "*.tif", "*.tiff"]
      then:
        - *read
        - {trash: true, when: count == 0}
        - steps: *file
