description: Trash duplicates, file what is over a month old by year, and sort the rest by type
input: Downloads
steps:
  - dedupe: true
  - rename: "Old/{modified:%Y}/"
    when: age > days(30)
    stop: true
  - rename: "{type}/{slug(name)}"
