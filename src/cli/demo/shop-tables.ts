export const TABLES = `
CREATE TABLE customers (
  id INTEGER PRIMARY KEY, store TEXT NOT NULL, name TEXT NOT NULL, email TEXT NOT NULL, phone TEXT NOT NULL,
  street VARCHAR(60) NOT NULL, city VARCHAR(40) NOT NULL, postal_code VARCHAR(10) NOT NULL
);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers (id),
  placed_on DATE NOT NULL, total NUMERIC(8, 2) NOT NULL,
  ship_street VARCHAR(60) NOT NULL, ship_city VARCHAR(40) NOT NULL, ship_postal_code VARCHAR(10) NOT NULL
);
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT NOT NULL, price NUMERIC(8, 2) NOT NULL, stock INTEGER NOT NULL);
CREATE TABLE order_lines (
  order_id INTEGER NOT NULL REFERENCES orders (id), product_id INTEGER NOT NULL REFERENCES products (id),
  quantity INTEGER NOT NULL, price NUMERIC(8, 2) NOT NULL, PRIMARY KEY (order_id, product_id)
);
INSERT INTO products VALUES (1, 'Olive oil, 1 l', 12.50, 40), (2, 'Sardines', 3.25, 200), (3, 'Cork coasters', 8.00, 15);
INSERT INTO customers VALUES
  (1, 'north', 'Inês Carvalho', 'ines@example.com', '555-0142', 'Rua das Flores 12', 'Porto', '4050-262'),
  (2, 'south', 'Tomás Ribeiro', 'tomas@example.com', '555-0177', 'Avenida da Liberdade 90', 'Lisboa', '1250-145'),
  (3, 'north', 'Marta Nogueira', 'marta@example.com', '555-0109', 'Rua da Sofia 41', 'Coimbra', '3000-390');
-- A mailing list, imported with a space where each postal code has its dash.
WITH firsts (name) AS (VALUES ('Ana'), ('Bruno'), ('Clara'), ('Diogo'), ('Eva'), ('Filipe'), ('Graça'), ('Hugo'), ('Íris'), ('João')),
  lasts (name) AS (VALUES ('Alves'), ('Brito'), ('Costa'), ('Dias'), ('Faria'), ('Gomes'), ('Lopes'), ('Matos'), ('Neves'), ('Pinto'), ('Reis'), ('Silva')),
  people (n, name) AS (SELECT row_number() OVER (), firsts.name || ' ' || lasts.name FROM lasts, firsts)
INSERT INTO customers SELECT n + 3, iif(n % 3, 'north', 'south'), name, 'customer' || n || '@example.com',
  printf('555-%04d', 200 + n), 'Rua de Cedofeita ' || n, 'Porto', printf('4050 %03d', 100 + n) FROM people;
INSERT INTO orders VALUES
  (101, 1, '2026-03-02', 84.50, 'Rua das Flores 12', 'Porto', '4050-262'),
  (102, 2, '2026-04-18', 42.25, 'Avenida da Liberdade 90', 'Lisboa', '1250-145'),
  (103, 3, '2026-05-09', 120.00, 'Rua da Sofia 41', 'Coimbra', '3000-390'),
  (104, 2, '2026-07-21', 19.50, 'Avenida da Liberdade 90', 'Lisboa', '1250-145'),
  (105, 1, '2026-09-30', 61.25, 'Rua do Souto 7', 'Braga', '4700-329');
`;
