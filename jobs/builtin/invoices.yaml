description: File invoices and receipts by year, from PDFs, scans, e-invoices and mail, and book each once in a ledger
ocr: true
vars:
  to: . # --set to=~/Documents/Invoices files them elsewhere
  ledger: invoices.csv # in that folder; or .xlsx, .jsonl...
steps:
  - when: >-
      ext in ["pdf", "docx", "doc", "odt", "rtf", "pages", "html", "htm", "xml", "jpg", "jpeg", "png", "tif", "tiff", "webp", "heic"]
      || ext == "" && mime == "application/pdf"
    stop: true
    steps:
      - &read
        extract: {from: invoice, enable_warning: false}
      - when: count > 0 # What is no invoice is left alone, and nothing is said of it.
        steps: &file
          # What you state at the end of a name, as in "till [vendor=Corner Shop; number=17].jpg", stays there.
          - extract: {from: name, fields: {stated: '(\[[a-z]+=.*\])'}, enable_warning: false}
          - extract:
              from: invoice
              set:
                # A page, its scan and its XML may each spell the vendor otherwise, so only the start of the name counts.
                # A till uses its short numbers again, and a credit note may have that of its invoice.
                id: >-
                  join(take(filter(split(slug(vendor), "-"), {len(#) > 1 && # not in
                  ["the", "ltd", "limited", "inc", "llc", "co", "gmbh", "ag", "kg", "sarl", "sas", "sa", "sl", "srl", "spa", "lda", "bv", "nv"]}), 3), "-")
                  + "/" + date.Format("%Y") + "/" + slug(number) + (len(number) < 4 || total < 0 ? "/" + string(total * 1) : "")
              required: [vendor, number, date, total]
              enable_warning: false
          - rename:
              pattern: '{to}/{date:%Y}/{date}_{vendor}_{number}{stated == nil ? "" : " " + stated}{ext == "" ? ".pdf" : ""}'
              on_conflict: dedupe
          - format: {to: "{to}/{ledger}", mode: append, key: id}
  - unpack: # Mail and archives, which stay as they are, and those that they hold in turn.
      entries: &wanted ["*.pdf", "*.docx", "*.xml", "*.jpg", "*.jpeg", "*.png", "*.tif", "*.tiff", "*.zip", "*.eml"]
      then:
        - when: ext in ["zip", "eml"]
          stop: true
          steps:
            - unpack:
                entries: *wanted
                then: &unpacked
                  - *read
                  - {trash: true, when: count == 0}
                  - steps: *file
            - trash: true
        - steps: *unpacked
