metrics:
  - name: revenue
    description: The value of paid orders. Open and refunded orders do not count.
    sql_expression: SUM(total) FILTER (WHERE status = 'paid')
    source_model: shop.orders
    business_owner: finance
    last_reviewed: 2026-12-01
    decompositions:
      - operator: product
        operands: [paid_orders, average_order]
        convention: split_evenly
    reconcile:
      sql: SELECT SUM(total) FROM shop.orders WHERE status = 'paid'

  - name: paid_orders
    description: How many orders were paid for.
    sql_expression: COUNT(*) FILTER (WHERE status = 'paid')
    source_model: shop.orders
    last_reviewed: 2026-12-01
    reconcile:
      sql: SELECT COUNT(*) FROM shop.orders WHERE status = 'paid'

  - name: average_order
    description: The mean value of a paid order.
    sql_expression: AVG(total) FILTER (WHERE status = 'paid')
    source_model: shop.orders
    last_reviewed: 2026-12-01
    reconcile:
      sql: SELECT AVG(total) FROM shop.orders WHERE status = 'paid'

tables:
  - schema: shop
    table: orders
    description: One row for each order.
    columns:
      - { name: store, description: "Where it was placed: web or lisbon." }
      - { name: status, description: "One of open, paid and refunded." }
      - { name: total, description: "In euros, with tax." }
      - { name: placed_on, description: The day of the order. }
  - schema: shop
    table: customers
    description: One row for each customer.
    columns:
      - { name: country, description: A two-letter code. }

relationships:
  - from: shop.orders.customer_id
    to: shop.customers.id
