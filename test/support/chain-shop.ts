// A chain of stores, for the tests of each way in by which a caller gets its roles and attributes.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { createdWith } from '../engines/subjects.js';
import { scratchFolder } from './scratch.js';

/** A JavaScript number rounds this to the id of the store next to it. */
export const LONG_ID = '9007199254740993';

export const CUSTOMERS = 'SELECT name FROM main.customers ORDER BY id';
export const SALARIES = 'SELECT amount FROM main.salaries';

const TABLES = `
  CREATE TABLE customers (id INTEGER PRIMARY KEY, store_id BIGINT NOT NULL, region TEXT NOT NULL, name TEXT NOT NULL);
  INSERT INTO customers VALUES (1, 1, 'north', 'Ana'), (2, 2, 'north', 'Bo'), (3, 3, '7', 'Cy'),
    (4, ${LONG_ID}, 'south', 'Di'), (5, 9007199254740992, 'south', 'Ed');
  CREATE TABLE salaries (id INTEGER PRIMARY KEY, amount INTEGER NOT NULL);
  INSERT INTO salaries VALUES (1, 100);
  CREATE TABLE products (id INTEGER PRIMARY KEY, price INTEGER NOT NULL);
  INSERT INTO products VALUES (1, 10);`;

export const CONTRACT = `name: chain
callers:
  roles_claim: realm_access.roles
  attributes:
    store_ids: { type: integer, list: true, claim: "https://example.com/app.stores" }
    region: { type: text }
semantic:
  allowed_tables:
    - { schema: main, tables: [customers, products] }
    - { schema: main, tables: [salaries], allowed_roles: [hr], allowed_principals: [boss] }
access:
  rows:
    - { table: main.customers, roles: [manager], where: "store_id IN (:store_ids)" }
    - { table: main.customers, roles: [regional], where: "region = :region" }
    - { table: main.customers, roles: [partner], where: "region = :tenant" }
  shared: [main.products, main.salaries]
resources: { token_budget: 1000 }
writes:
  - name: set_price
    table: main.products
    operation: update
    key: [id]
    fields: { price: { required: true } }
    allowed_roles: [buyer]
    review: { roles: [finance] }
  - name: set_salary
    table: main.salaries
    operation: update
    key: [id]
    fields: { amount: { required: true } }
    allowed_roles: [hr]
    review: { reviewers: [ana], roles: [finance] }
`;

export function changeSchema(db: string, sql: string) {
  const database = new DatabaseSync(db.slice('sqlite:'.length));
  database.exec(sql);
  database.close();
}

export const HASHED = CONTRACT.replace(
  '  shared:',
  '  masks: [{ column: main.customers.name, mask: hash }]\n  shared:',
);

export async function chainShop(contractText = CONTRACT) {
  const folder = scratchFolder();
  const contract = join(folder, 'contract.yml');
  writeFileSync(contract, contractText);
  const db = await createdWith('sqlite', TABLES);
  const docket = `sqlite:${join(folder, 'docket.sqlite')}`;
  return { folder, contract, db, docket, flags: ['--contract', contract, '--db', db] };
}

/** The first column of a tool's rows. */
export const namesIn = (data: unknown) =>
  (data as { rows?: unknown[][] } | undefined)?.rows?.map(([name]) => name);
