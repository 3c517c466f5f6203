// A firm with two stores, whose gateway is opened under whatever `access` a test gives.

import { onTestFinished } from 'vitest';
import { type GatewayOptions, openGateway, parseContract, type Session } from '../../src/index.js';
import { createdWith, type EngineName } from '../engines/subjects.js';
import { schemaOf } from '../gateway/shop.js';
import { leastPrivilege } from '../support/roles.js';

export const FIRM = `
  CREATE TABLE customers (id INTEGER PRIMARY KEY, store_id INTEGER NOT NULL, name VARCHAR(20), email VARCHAR(40), born DATE);
  INSERT INTO customers VALUES (1, 1, 'Ana', 'ana.silva@example.org', '1990-07-14'), (2, 1, 'Bo', NULL, NULL), (3, 2, 'Cy', 'cy@example.org', '1985-02-03');
  CREATE TABLE products (id INTEGER PRIMARY KEY, title VARCHAR(20));
  INSERT INTO products VALUES (1, 'pen');
  CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL, total INTEGER, FOREIGN KEY (customer_id) REFERENCES customers (id));
  INSERT INTO orders VALUES (10, 1, 5), (11, 2, 6), (12, 3, 70000);
  CREATE TABLE order_lines (id INTEGER PRIMARY KEY, order_id INTEGER NOT NULL, product_id INTEGER, FOREIGN KEY (order_id) REFERENCES orders (id), FOREIGN KEY (product_id) REFERENCES products (id));
  INSERT INTO order_lines VALUES (100, 10, 1), (101, 12, 1);`;

export const CALLERS = `callers:
  attributes:
    store_ids: { type: integer, list: true }
    customer_id: { type: integer }
    code: { type: text }`;

export const STORES = `access:
  rows:
    - { table: S.customers, roles: [manager], where: "store_id IN (:store_ids)" }
    - { table: S.customers, roles: [customer], where: "id = :customer_id" }
    - { table: S.customers, roles: [head_office], where: "TRUE" }
    - { table: S.orders, through: { customer_id: S.customers.id } }
    - { table: S.order_lines, through: { order_id: S.orders.id } }
  shared: [S.products]`;

export const MANAGER = { principal: 'mia', roles: ['manager'], attributes: { store_ids: [1] } };

export interface Firm extends Partial<Omit<GatewayOptions, 'contract'>> {
  sql?: string;
  /** The value of `allowed_tables`. */
  groups?: string;
  /** The items of `rules`, each less its name, description and enforcement. */
  rules?: string[];
  enforcement?: string;
  access?: string;
}

/** `S` stands for the schema. The first rule is on line 5. */
export function firmContract(
  schema: string,
  { groups = '[{ schema: S, tables: ["*"] }]', rules = [], enforcement = 'block', access = '' }: Firm,
) {
  const lines = rules.map(
    (rule, index) => `\n    - { name: r${index}, description: d, enforcement: ${enforcement}, ${rule} }`,
  );
  const text = `name: firm\nsemantic:\n  allowed_tables: ${groups}\n  rules:${lines.join('')}\n${CALLERS}\n${access}\n`;
  return text.replace(/\bS\b/g, schema);
}

export async function openFirm(engine: EngineName, firm: Firm) {
  const db = firm.db ?? (await createdWith(engine, firm.sql ?? FIRM));
  const contract = parseContract(firmContract(schemaOf(db), firm), { file: 'firm.yml' });
  const roles = await leastPrivilege(db, contract);
  const gateway = await openGateway({ docket: 'memory:', ...firm, contract, ...roles });
  onTestFinished(() => gateway.close());
  return { gateway, db, schema: schemaOf(db), manager: gateway.session(MANAGER) };
}

/** The rows, or the refusal's code. */
export async function ask(session: Session, sql: string) {
  const { data, refusal } = await session.call('run_query', { sql });
  return refusal?.code ?? data?.rows;
}
