description: Total the ledger by year, vendor and currency
input: inbox/invoices.csv
tables:
  vendors: vendors.csv # printed,name
steps:
  - group:
      by:
        - year: date.Format("%Y")
        - vendor: vendors[vendor].name ?? vendor
        - currency
      set: {invoices: count(), total: sum(total)}
  - format: {to: "-", as: csv}
