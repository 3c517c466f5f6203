- id: revenue
  question: What is our revenue?
  principal: analyst
  sql: SELECT SUM(total) FROM shop.orders WHERE status = 'paid'
  expected: 245.00
  expects_metrics: [revenue]
  certified_by: finance

- id: revenue-by-country
  question: What is our revenue in each country?
  principal: analyst
  sql: >
    SELECT c.country, SUM(o.total) AS revenue
    FROM shop.orders o JOIN shop.customers c ON c.id = o.customer_id
    WHERE o.status = 'paid'
    GROUP BY c.country
  expected_rows:
    - [JP, 96.20]
    - ["NO", 99.50]
    - [PT, 49.30]
  expects_metrics: [revenue]

- id: revenue-by-month
  question: What was our revenue in each month?
  principal: analyst
  sql: >
    SELECT CAST(date_trunc('month', placed_on) AS DATE) AS month, SUM(total) AS revenue
    FROM shop.orders WHERE status = 'paid' GROUP BY 1 ORDER BY 1
  ordered: true
  expected_rows:
    - [2026-01-01, 60.50]
    - [2026-02-01, 127.50]
    - [2026-03-01, 57.00]
  expects_metrics: [revenue]

# With no question, these two are checked by verify alone.
- id: lisbon-average-order
  principal: lisbon-manager
  sql: SELECT AVG(total) FROM shop.orders WHERE store = 'lisbon' AND status = 'paid'
  expected: 24.65
  abs_tol: 0.005

- id: recent-orders
  principal: analyst
  sql: SELECT id, total FROM shop.orders WHERE placed_on >= CURRENT_DATE - 30
