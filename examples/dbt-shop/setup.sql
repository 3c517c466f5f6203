-- The tables that `dbt build` would make of models/, for a reader who has no dbt.
CREATE TABLE customers AS
SELECT * FROM (VALUES
  (1, 'Ingrid Moen', 'NO'),
  (2, 'Tomas Reis', 'PT'),
  (3, 'Marta Lobo', 'PT')
) AS customers (id, name, country);
CREATE TABLE orders AS
SELECT * FROM (VALUES
  (1, 1, 'paid', 42.50, DATE '2026-01-08'),
  (2, 2, 'paid', 18.00, DATE '2026-01-19'),
  (3, 2, 'refunded', 25.00, DATE '2026-02-11'),
  (4, 3, 'paid', 31.30, DATE '2026-02-24')
) AS orders (id, customer_id, status, total, placed_on);
CREATE TABLE days AS
SELECT CAST(range AS DATE) AS day FROM range(DATE '2026-01-01', DATE '2027-01-01', INTERVAL 1 DAY);
