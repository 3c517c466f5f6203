SELECT * FROM (VALUES
  (1, 1, 'paid', 42.50, DATE '2026-01-08'),
  (2, 2, 'paid', 18.00, DATE '2026-01-19'),
  (3, 2, 'refunded', 25.00, DATE '2026-02-11'),
  (4, 3, 'paid', 31.30, DATE '2026-02-24')
) AS orders (id, customer_id, status, total, placed_on)
