-- A small tea shop, in DuckDB.
CREATE SCHEMA shop;

CREATE TABLE shop.customers (id INTEGER PRIMARY KEY, name VARCHAR, country VARCHAR, email VARCHAR);
INSERT INTO shop.customers VALUES
  (1, 'Ingrid Moen', 'NO', 'ingrid@example.com'),
  (2, 'Tomás Reis', 'PT', 'tomas@example.com'),
  (3, 'Aiko Mori', 'JP', 'aiko@example.com'),
  (4, 'Marta Lobo', 'PT', 'marta@example.com');

CREATE TABLE shop.orders (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER,
  store VARCHAR,
  status VARCHAR,
  total DECIMAL(10, 2),
  placed_on DATE
);
INSERT INTO shop.orders VALUES
  (1, 1, 'web', 'paid', 42.50, '2026-01-08'),
  (2, 2, 'lisbon', 'paid', 18.00, '2026-01-19'),
  (3, 3, 'web', 'paid', 96.20, '2026-02-02'),
  (4, 2, 'lisbon', 'refunded', 25.00, '2026-02-11'),
  (5, 4, 'lisbon', 'paid', 31.30, '2026-02-24'),
  (6, 1, 'web', 'paid', 57.00, '2026-03-05'),
  (7, 3, 'web', 'open', 12.90, '2026-03-28');
