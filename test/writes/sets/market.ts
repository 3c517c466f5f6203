// A market that is the same on every engine, and a contract of change sets over it.
import { beforeEach, describe } from 'vitest';
import { ledgerDdl } from '../../../src/writes/target/ledger.js';
import { describeEngine, ENGINES, type EngineName } from '../../engines/subjects.js';
import { openShop, reviewer, type Shop, type ShopOptions } from '../shop.js';

export const SERIAL = {
  sqlite: 'INTEGER',
  duckdb: "INTEGER DEFAULT nextval('ids')",
  postgres: 'INTEGER GENERATED ALWAYS AS IDENTITY',
  mysql: 'INTEGER AUTO_INCREMENT',
};

const ROWS = [
  `INSERT INTO client VALUES (1, 'acme', 'Ana', '91 234', 'a@example.com', 'x'), (2, 'acme', 'Bo', '92 345', 'b@example.com', 'y'),
    (3, 'acme', 'Cy', '93456', NULL, NULL), (4, 'zeta', 'Di', '94 567', NULL, NULL), (5, 'acme', 'Ed', '95 678', NULL, NULL)`,
  `INSERT INTO product VALUES (1, 2.50, 10, NULL, NULL), (2, 0.10, 5, NULL, NULL), (3, 9.99, 7, '2020-01-01', NULL), (4, 1.00, 0, NULL, NULL)`,
];

export const marketSchema = (engine: EngineName) => {
  const moment = engine === 'mysql' || engine === 'sqlite' ? 'DATETIME' : 'TIMESTAMP';
  // DuckDB cannot change a row and the one that it refers to in one transaction.
  const refers = (column: string, table: string, more = '') =>
    engine === 'duckdb' ? '' : `, FOREIGN KEY (${column}) REFERENCES ${table} (id) ${more}`;
  return [
    ...(engine === 'duckdb' ? ['CREATE SEQUENCE ids'] : []),
    ...(engine === 'mysql' ? ['ALTER DATABASE CHARACTER SET utf8mb4'] : []),
    `CREATE TABLE client (id INTEGER PRIMARY KEY, org VARCHAR(10) NOT NULL, name VARCHAR(20) NOT NULL, phone VARCHAR(12),
      email VARCHAR(40), secret VARCHAR(20))`,
    `CREATE TABLE product (id INTEGER PRIMARY KEY, price DECIMAL(8,2) NOT NULL, stock INTEGER NOT NULL, ended DATE, touched ${moment})`,
    `CREATE TABLE sale (id ${SERIAL[engine]} PRIMARY KEY, client_id INTEGER NOT NULL, state VARCHAR(10) NOT NULL,
      placed ${moment} NOT NULL${refers('client_id', 'client', 'ON DELETE CASCADE')})`,
    `CREATE TABLE item (id ${SERIAL[engine]} PRIMARY KEY, sale_id INTEGER NOT NULL, product_id INTEGER NOT NULL, quantity INTEGER NOT NULL,
      price DECIMAL(8,2) NOT NULL, note VARCHAR(20)${refers('sale_id', 'sale', 'ON DELETE CASCADE')}${refers('product_id', 'product')})`,
    ...ROWS,
  ].join(';\n');
};

export const marketContract = (schema: string) => `
version: "1.0"
name: market
semantic:
  allowed_tables:
    - { schema: ${schema}, tables: [client, product, sale, item] }
  rules:
    - name: no_secrets
      description: Secrets are not for agents.
      enforcement: block
      blocked_principals: [staff]
      table: ${schema}.client
      query_check: { blocked_columns: [secret] }
access:
  shared: [${schema}.product]
  rows:
    - { table: ${schema}.client, where: "org = 'acme'" }
    - { table: ${schema}.sale, through: { client_id: ${schema}.client.id } }
    - { table: ${schema}.item, through: { sale_id: ${schema}.sale.id } }
  masks:
    - { column: ${schema}.client.email, mask: email }
writes:
  - name: fix_clients
    table: ${schema}.client
    operation: update
    key: [id]
    max_rows: 10000
    fields: { phone: { pattern: '[0-9 ]+' }, name: {}, org: {}, secret: {} }
  - name: place_order
    max_pending: 1000
    steps:
      - name: sale
        table: ${schema}.sale
        operation: create
        key: [id]
        fields:
          client_id: { required: true }
          state: { fixed: new }
          placed: { now: true }
      - name: items
        table: ${schema}.item
        operation: create
        max_rows: 10000
        fields:
          sale_id: { from: sale.id }
          product_id: { required: true }
          quantity: { required: true, min: 1, max: 99 }
          price: { source: { column: ${schema}.product.price, match: { id: product_id } } }
          note: { one_of: [gift, rush] }
      - name: stock
        table: ${schema}.product
        operation: update
        key: [id]
        max_rows: 50
        optional: true
        only_if: ended IS NULL
        fields:
          stock: { relative: true, min: 0 }
          touched: { now: true }
  - name: merge_clients
    steps:
      - { name: sales, table: ${schema}.sale, operation: update, key: [id], max_rows: 100, optional: true, fields: { client_id: { required: true } } }
      - { name: twin, table: ${schema}.client, operation: delete, key: [id] }
  - { name: drop_items, table: ${schema}.item, operation: delete, key: [id], max_rows: 3 }
  - name: restock
    table: ${schema}.product
    operation: update
    key: [id]
    max_rows: 3
    max_pending: 1000
    fields: { stock: { relative: true, min: 0 }, price: { relative: true } }
    standing_orders:
      - { id: one-more, version: "1", when: { id: [1, 2, 4], stock: [1] }, once_per: [id], max_per_day: 2 }
  - name: end_product
    table: ${schema}.product
    operation: update
    key: [id]
    only_if: ended IS NULL AND stock < 8
    fields: { ended: { now: true } }
`;

export type Market = Shop & { undo(entryId: string): ReturnType<Shop['approve']> };

export const order = (items: object[], more: object = {}) => ({
  steps: {
    sale: { values: { client_id: 1 } },
    items: { rows: items.map((values) => ({ values })) },
    ...more,
  },
});

export const adding = (amounts: Record<number, number>) => ({
  rows: Object.entries(amounts).map(([id, add]) => ({ key: { id }, values: { stock: { add } } })),
});

export const CLEAN_PHONES = {
  from_query: "SELECT id, replace(phone, ' ', '') AS phone FROM client ORDER BY id",
};

/** Runs a suite on each engine. Every test starts from the same rows and an empty ledger. */
export function describeMarket(
  name: string,
  suite: (open: (options?: ShopOptions) => Promise<Market>, engine: EngineName) => void,
  engines: readonly EngineName[] = ENGINES,
) {
  describe(name, () => {
    for (const engine of engines)
      describeEngine(engine, marketSchema(engine), (subject) => {
        beforeEach(async () => {
          await subject.database.writer?.transaction((each) => each.execute(ledgerDdl(engine)));
          await subject.database.writer?.transaction(async (each) => {
            for (const table of ['item', 'sale', 'product', 'client', 'countersign_applied'])
              await each.execute(`DELETE FROM ${table}`);
            for (const rows of ROWS) await each.execute(rows);
          });
        });
        suite(async ({ edit = (text) => text, ...options } = {}) => {
          const shop = await openShop(subject, {
            ...options,
            edit: (_, schema) => edit(marketContract(schema), schema),
          });
          const undo = async (entryId: string) =>
            shop.approve((await shop.reviews.undo(reviewer('audit'), entryId)).entryId);
          return { ...shop, undo };
        }, engine);
      });
  });
}
