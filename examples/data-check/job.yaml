description: Fail CI on a bad price list, and keep its JSON copy up to date (run with --check)
input: data
include: "*.csv"
steps:
  - extract:
      types: {price: number, stock: number}
  - fail: "{sku} needs a price above 0 and a stock of 0 or more"
    when: not (price > 0 and stock >= 0)
  - format:
      to: "{name}.json"
      sort: sku
      on_conflict: replace
