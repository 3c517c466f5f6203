import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { SetupError } from '../../common/setup-error.js';
import { defaultDocketUrl } from '../../stores/default-docket.js';

const TABLES = `
CREATE TABLE customers (
  id INTEGER PRIMARY KEY, store TEXT NOT NULL, name TEXT NOT NULL, email TEXT NOT NULL, phone TEXT NOT NULL,
  street VARCHAR(60) NOT NULL, city VARCHAR(40) NOT NULL, postal_code VARCHAR(10) NOT NULL
);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers (id),
  placed_on DATE NOT NULL, total NUMERIC(8, 2) NOT NULL,
  ship_street VARCHAR(60) NOT NULL, ship_city VARCHAR(40) NOT NULL, ship_postal_code VARCHAR(10) NOT NULL
);
INSERT INTO customers VALUES
  (1, 'north', 'Inês Carvalho', 'ines@example.com', '555-0142', 'Rua das Flores 12', 'Porto', '4050-262'),
  (2, 'south', 'Tomás Ribeiro', 'tomas@example.com', '555-0177', 'Avenida da Liberdade 90', 'Lisboa', '1250-145'),
  (3, 'north', 'Marta Nogueira', 'marta@example.com', '555-0109', 'Rua da Sofia 41', 'Coimbra', '3000-390');
INSERT INTO orders VALUES
  (101, 1, '2026-03-02', 84.50, 'Rua das Flores 12', 'Porto', '4050-262'),
  (102, 2, '2026-04-18', 42.25, 'Avenida da Liberdade 90', 'Lisboa', '1250-145'),
  (103, 3, '2026-05-09', 120.00, 'Rua da Sofia 41', 'Coimbra', '3000-390'),
  (104, 2, '2026-07-21', 19.50, 'Avenida da Liberdade 90', 'Lisboa', '1250-145'),
  (105, 1, '2026-09-30', 61.25, 'Rua do Souto 7', 'Braga', '4700-329');
`;

const CONTRACT = `name: demo-shop
semantic:
  source: { type: yaml, path: metrics.yml }
  allowed_tables:
    - schema: main
      tables: [customers, orders]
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
`;

const METRICS = `metrics:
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

export interface Shop {
  readonly folder: string;
  readonly contract: string;
  readonly db: string;
  readonly docket: string;
}

/** Builds the shop in `chosenFolder` or a new temporary one. A shop that is already there is used as it is. */
export async function openShop(chosenFolder: string | undefined): Promise<Shop> {
  const folder = chosenFolder ? resolve(chosenFolder) : await mkdtemp(join(tmpdir(), 'countersign-demo-'));
  const contract = join(folder, 'contract.yml');
  const file = join(folder, 'demo-shop.sqlite');
  if (!existsSync(file)) {
    await mkdir(folder, { recursive: true });
    if ((await readdir(folder)).length > 0)
      throw new SetupError(`${folder} holds other files. Give --dir a new or empty folder.`);
    await writeFile(contract, CONTRACT);
    await writeFile(join(folder, 'metrics.yml'), METRICS);
    const database = new DatabaseSync(file);
    database.exec(TABLES);
    database.close();
  }
  return { folder, contract, db: `sqlite:${file}`, docket: defaultDocketUrl(contract) };
}
