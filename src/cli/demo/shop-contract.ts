export const CONTRACT = `name: demo-shop
semantic:
  source: { type: yaml, path: metrics.yml }
  allowed_tables:
    - schema: main
      tables: [customers, orders, order_lines, products]
  rules:
    - name: no_emails
      description: Email addresses are personal data.
      enforcement: block
      table: main.customers
      query_check:
        blocked_columns: [email]
callers:
  attributes:
    store: { type: text }
access:
  rows:
    - { table: main.customers, roles: [support], where: "store = :store" }
    - { table: main.orders, through: { customer_id: main.customers.id } }
    - { table: main.order_lines, through: { order_id: main.orders.id } }
  shared: [main.products]
  masks:
    - { column: main.customers.phone, mask: last4 }
writes:
  - name: update_customer_address
    description: Correct a customer's postal address.
    table: main.customers
    operation: update
    key: [id]
    fields:
      street: { evidence_from: [main.orders.ship_street] }
      city: { evidence_from: [main.orders.ship_city], require_evidence: true }
      postal_code: { evidence_from: [main.orders.ship_postal_code] }
    review: { expires_in: 1d }
  - name: fix_postal_codes
    description: Correct the spelling of postal codes.
    table: main.customers
    operation: update
    key: [id]
    max_rows: 5000
    fields:
      postal_code: { required: true, pattern: '[0-9]{4}-[0-9]{3}' }
    review: { expires_in: 1d }
  - name: place_order
    description: Place an order, and take its goods from stock.
    steps:
      - name: order
        table: main.orders
        operation: create
        key: [id]
        fields:
          customer_id: { required: true }
          total: { required: true, min: 0 }
          placed_on: { now: true }
          ship_street: { source: { column: main.customers.street, match: { id: customer_id } } }
          ship_city: { source: { column: main.customers.city, match: { id: customer_id } } }
          ship_postal_code: { source: { column: main.customers.postal_code, match: { id: customer_id } } }
      - name: lines
        table: main.order_lines
        operation: create
        max_rows: 50
        fields:
          order_id: { from: order.id }
          product_id: { required: true }
          quantity: { required: true, min: 1, max: 99 }
          price: { source: { column: main.products.price, match: { id: product_id } } }
      - name: stock
        table: main.products
        operation: update
        key: [id]
        max_rows: 50
        fields:
          stock: { relative: true, min: 0 }
    review: { expires_in: 1d }
`;

export const METRICS = `metrics:
  - name: revenue
    description: The value of all orders.
    sql_expression: SUM(total)
    source_model: main.orders
    decompositions:
      - { operator: product, operands: [order_count, order_value] }
  - name: order_count
    description: How many orders were placed.
    sql_expression: COUNT(*)
    source_model: main.orders
  - name: order_value
    description: The average value of an order.
    sql_expression: AVG(total)
    source_model: main.orders
relationships:
  - { from: main.orders.customer_id, to: main.customers.id }
`;
