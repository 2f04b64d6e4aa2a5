description: File invoices and receipts by year, from PDFs, scans, e-invoices and mail, and book each once in a ledger
ocr: true
vars:
  to: . # --set to=~/Documents/Invoices files them elsewhere
  ledger: invoices.csv # in that folder; or .xlsx, .jsonl...
steps:
  - when: ext in ["pdf", "docx", "xml", "jpg", "jpeg", "png", "tif", "tiff", "webp", "heic"]
    stop: true
    steps:
      # What you state at the end of a name, as in "till [vendor=Corner Shop; number=17].jpg", overrides the page.
      - &name
        extract:
          from: name
          fields:
            stated: '(\[(?:vendor|number|date|total)=.*\])'
            stated_vendor: '[\[;] *vendor= *([^;\]]*[^;\] ])'
            stated_number: '[\[;] *number= *([^;\]]*[^;\] ])'
            stated_date: '[\[;] *date= *([^;\]]*[^;\] ])'
            stated_total: '[\[;] *total= *([^;\]]*[^;\] ])'
          enable_warning: false
      - &read
        extract: {from: invoice, enable_warning: false}
      - when: count > 0 # What is no invoice is left alone, and nothing is said of it.
        steps: &file
          - extract:
              from: invoice
              set:
                vendor: stated_vendor ?? vendor
                number: stated_number ?? number
                date: date(stated_date) ?? date
                total: stated_total ?? total
                # A page, its scan and its XML may each spell the vendor otherwise, so only the start of the name counts.
                id: >-
                  join(take(filter(split(slug(vendor), "-"), {len(#) > 1 && # not in
                  ["the", "ltd", "limited", "inc", "llc", "co", "gmbh", "ag", "kg", "sarl", "sas", "sa", "sl", "srl", "spa", "lda", "bv", "nv"]}), 2), "-")
                  + "/" + date.Format("%Y") + "/" + slug(number) + "/" + string(total * 1)
              types: {date: date, total: number}
              required: [vendor, number, date, total]
              enable_warning: false
          - rename:
              pattern: '{to}/{date:%Y}/{date}_{vendor}_{number}{stated == nil ? "" : " " + stated}'
              on_conflict: dedupe
          - format: {to: "{to}/{ledger}", mode: append, key: id}
  - unpack: # Mail, which stays as it is.
      entries: ["*.pdf", "*.docx", "*.xml", "*.jpg", "*.jpeg", "*.png", "*.tif", "*.tiff"]
      then:
        - *name
        - *read
        - {trash: true, when: count == 0}
        - steps: *file
