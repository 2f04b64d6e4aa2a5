description: Book the orders in a drop folder by region, and send bad files away with the reason
input: drop
tables: {customers: customers.csv}
steps:
  - extract:
      types: {amount: number}
      required: [id, customer, amount]
      set: {region: 'customers[customer].region'}
  - fail: "an order lacks its id or its amount"
    when: id == nil or amount == nil
  - fail: "order {id} has no known customer"
    when: region == nil
  - unique: [id]
  - steps:
      - group: {by: [region], set: {total: sum(amount), orders: count()}}
      - format: {to: "-", as: table}
  - format: {to: "../orders/{region}.csv", mode: append, key: [id]}
  - rename: ../done/
on_error:
  - format: {to: ../rejected/reasons.csv, columns: [filename, error], mode: append}
  - rename: ../rejected/
