// A chain of stores under `access`, the same on every engine.
import { beforeEach, describe, expect } from 'vitest';
import { type CallerClaims, callerOf } from '../../src/policy/caller.js';
import { writeTools } from '../../src/tools/writes/write-tools.js';
import { ledgerDdl } from '../../src/writes/target/ledger.js';
import { describeEngine, ENGINES, type EngineName } from '../engines/subjects.js';
import { openShop, reviewer, type ShopOptions } from './shop.js';

type Subject = Parameters<Parameters<typeof describeEngine>[2]>[0];

const TABLES = [
  'visit',
  'note',
  'slot',
  'item',
  'sale',
  'client',
  'shelf',
  'staff',
  'store',
  'product',
  'vault',
];

const ROWS = [
  'INSERT INTO store VALUES (1), (2)',
  'INSERT INTO product VALUES (1)',
  "INSERT INTO vault VALUES (1, 'gold')",
  "INSERT INTO staff VALUES ('ann', 1), ('bo', 2)",
  "INSERT INTO shelf VALUES (1, 1, 'ann'), (1, 2, 'bo'), (1, 3, 'ann'), (2, 4, 'ann')",
  `INSERT INTO client VALUES (1, 1, 'Ada', 'ada@example.org', '555-0142', '1990-05-17', 'A1', 'vip', 1234),
    (2, 1, 'Bob', 'bob@example.org', NULL, NULL, 'B2', NULL, 50), (3, 2, 'Cy', 'cy@example.org', NULL, NULL, 'C3', NULL, 0),
    (4, 1, 'Di', 'di@example.org', NULL, NULL, 'D4', NULL, 0)`,
  "INSERT INTO sale VALUES (10, 1, 1, 'a'), (11, 1, 3, 'b'), (12, 2, 3, 'c'), (13, 1, 2, 'd')",
  'INSERT INTO item VALUES (100, 10, 1, NULL), (101, 12, 1, NULL)',
  'INSERT INTO slot VALUES (1, 1, 1)',
  "INSERT INTO note VALUES (1, 'ann', 1, NULL, '2026-03-01', 5)",
];

function schemaFor(engine: EngineName) {
  // DuckDB cannot update a row that a foreign key refers to.
  const toStore = engine === 'duckdb' ? '' : ', FOREIGN KEY (store_id) REFERENCES store (id)';
  return [
    ...(engine === 'mysql' ? ['ALTER DATABASE CHARACTER SET utf8mb4'] : []),
    'CREATE TABLE store (id INT NOT NULL PRIMARY KEY)',
    'CREATE TABLE product (id INT NOT NULL PRIMARY KEY)',
    'CREATE TABLE vault (id INT NOT NULL PRIMARY KEY, word VARCHAR(10))',
    'CREATE TABLE staff (name VARCHAR(10) PRIMARY KEY, store_id INTEGER)',
    'CREATE TABLE shelf (store_id INTEGER, place INTEGER, keeper VARCHAR(10), PRIMARY KEY (store_id, place))',
    `CREATE TABLE client (id INT NOT NULL PRIMARY KEY, store_id INTEGER NOT NULL, name VARCHAR(40), email VARCHAR(40) UNIQUE,
      phone VARCHAR(20), born DATE, code VARCHAR(64), remark VARCHAR(20), credit INTEGER${toStore})`,
    `CREATE TABLE sale (id INT NOT NULL PRIMARY KEY, store_id INTEGER NOT NULL, client_id INTEGER, memo VARCHAR(40),
      FOREIGN KEY (client_id) REFERENCES client (id))`,
    `CREATE TABLE item (id INT NOT NULL PRIMARY KEY, sale_id INTEGER, product_id INTEGER, vault_id INTEGER,
      FOREIGN KEY (product_id) REFERENCES product (id), FOREIGN KEY (vault_id) REFERENCES vault (id))`,
    `CREATE TABLE slot (id INT NOT NULL PRIMARY KEY, store_id INTEGER DEFAULT 1, place INTEGER,
      FOREIGN KEY (store_id, place) REFERENCES shelf (store_id, place))`,
    `CREATE TABLE note (id INT NOT NULL PRIMARY KEY, author VARCHAR(10) DEFAULT 'bo', store_id INTEGER, reply_to INTEGER,
      due DATE, weight DECIMAL(5,2)${engine === 'duckdb' ? '' : ', FOREIGN KEY (reply_to) REFERENCES note (id)'})`,
    'CREATE TABLE visit (sale_id INTEGER, word VARCHAR(10))',
  ].join(';\n');
}

export const contractFor = (s: string) => `
version: "1.0"
name: stores
semantic:
  allowed_tables:
    - schema: ${s}
      tables: [client, sale, item, note, product]
callers:
  attributes:
    store_ids: { type: integer, list: true }
access:
  rows:
    - { table: ${s}.store, where: "id IN (:store_ids)" }
    - { table: ${s}.client, roles: [manager], where: "store_id IN (:store_ids)" }
    - { table: ${s}.client, roles: [head_office], where: "TRUE" }
    - { table: ${s}.sale, where: "store_id IN (:store_ids)" }
    - { table: ${s}.item, through: { sale_id: ${s}.sale.id } }
    - { table: ${s}.visit, through: { sale_id: ${s}.sale.id } }
    - { table: ${s}.shelf, where: "keeper = :principal" }
    - { table: ${s}.slot, where: "TRUE" }
    - table: ${s}.note
      where: >-
        store_id IN (SELECT store_id FROM ${s}.staff WHERE name = :principal AND name NOT IN ('?', '$1'))
        AND due >= '2026-02-01' AND weight < 10 AND author = lower(:principal)
  shared: [${s}.product]
  masks:
    - { column: ${s}.client.email, mask: email, except_roles: [head_office] }
    - { column: ${s}.client.phone, mask: last4 }
    - { column: ${s}.client.born, mask: year }
    - { column: ${s}.client.remark, mask: nullify }
    - { column: ${s}.client.credit, mask: { sql: "credit - credit % 100" } }
writes:
  - name: edit_client
    table: ${s}.client
    operation: update
    key: [id]
    fields: { name: {}, store_id: {}, email: {}, phone: {}, born: {}, code: {}, remark: {}, credit: {} }
  - { name: edit_by_email, table: ${s}.client, operation: update, key: [email], fields: { name: {} } }
  - { name: add_client, table: ${s}.client, operation: create, key: [id], fields: { name: {}, email: {} } }
  - { name: delete_client, table: ${s}.client, operation: delete, key: [id], allowed_roles: [manager] }
  - name: transfer_client
    table: ${s}.client
    operation: update
    key: [id]
    may_leave: true
    fields: { store_id: { any_row: true } }
  - name: edit_sale
    table: ${s}.sale
    operation: update
    key: [id]
    fields: { client_id: {}, store_id: {}, memo: { evidence_from: [${s}.client.email] } }
  - { name: refer_sale, table: ${s}.sale, operation: update, key: [id], fields: { client_id: { any_row: true } } }
  - { name: delete_sale, table: ${s}.sale, operation: delete, key: [id] }
  - name: copy_email
    table: ${s}.sale
    operation: update
    key: [id]
    fields: { client_id: {}, memo: { source: { column: ${s}.client.email, match: { id: client_id } } } }
  - name: find_client
    table: ${s}.sale
    operation: update
    key: [id]
    fields: { memo: {}, client_id: { source: { column: ${s}.client.id, match: { email: memo } } } }
  - name: copy_name
    table: ${s}.sale
    operation: update
    key: [id]
    fields: { client_id: { any_row: true }, memo: { source: { column: ${s}.client.name, match: { id: client_id } } } }
  - { name: add_item, table: ${s}.item, operation: create, key: [id], fields: { sale_id: {}, product_id: {}, vault_id: {} } }
  - { name: move_item, table: ${s}.item, operation: update, key: [id], may_leave: true, fields: { sale_id: {} } }
  - { name: add_visit, table: ${s}.visit, operation: create, fields: { sale_id: { any_row: true }, word: {} } }
  - { name: add_slot, table: ${s}.slot, operation: create, key: [id], fields: { place: {} } }
  - { name: edit_slot, table: ${s}.slot, operation: update, key: [id], fields: { place: {} } }
  - name: add_note
    table: ${s}.note
    operation: create
    key: [id]
    fields: { author: {}, store_id: {}, reply_to: {}, due: {}, weight: {} }
  - { name: edit_note, table: ${s}.note, operation: update, key: [id], fields: { author: {}, store_id: {}, due: {}, weight: {} } }
  - { name: edit_vault, table: ${s}.vault, operation: update, key: [id], fields: { word: {} } }
`;

export const manager = (...store_ids: number[]): CallerClaims => ({
  principal: 'ann',
  roles: ['manager'],
  attributes: { store_ids },
});

export async function openStores(subject: Pick<Subject, 'url' | 'database'>, options: ShopOptions = {}) {
  const { edit = (text) => text } = options;
  const shop = await openShop(subject, {
    ...options,
    edit: (_, schema) => edit(contractFor(schema), schema),
  });
  const tools = (claims = manager(1)) => writeTools(shop.writes, { caller: callerOf(shop.contract, claims) });
  function call(name: string, input: unknown, claims = manager(1)) {
    const tool = tools(claims).find((each) => each.name === name);
    if (!tool) throw new Error(`The caller has no tool ${name}.`);
    return tool.call(input, {});
  }
  async function propose(name: string, input: unknown, claims = manager(1)) {
    const result = await call(name, input, claims);
    expect(result.refusal, result.text).toBeUndefined();
    return String(result.data?.entryId);
  }
  const outcome = async (entryId: string, amendments = {}) =>
    (await shop.approve(entryId, { amendments })).outcome?.code;
  return {
    ...shop,
    tools,
    call,
    propose,
    outcome,
    async read(sql: string) {
      const read = await shop.reader.run({ sql, caller: callerOf(shop.contract, manager(1)) });
      if (read.kind !== 'rows') throw new Error(JSON.stringify(read));
      return read.result.rows;
    },
    refusal: async (name: string, input: unknown, claims = manager(1)) =>
      (await call(name, input, claims)).refusal?.code,
    run: async (name: string, input: unknown, claims = manager(1)) =>
      outcome(await propose(name, input, claims)),
    undo: async (entryId: string) => (await shop.reviews.undo(reviewer('audit'), entryId)).entryId,
  };
}

export type Stores = Awaited<ReturnType<typeof openStores>>;

/** Every test starts from the same rows and an empty ledger. */
export function describeStores(
  name: string,
  suite: (open: (options?: ShopOptions) => Promise<Stores>, engine: EngineName, subject: Subject) => void,
  engines: readonly EngineName[] = ENGINES,
) {
  describe(name, () => {
    for (const engine of engines)
      describeEngine(engine, schemaFor(engine), (subject) => {
        beforeEach(async () => {
          const emptying = [...TABLES, 'countersign_applied'].map((table) => `DELETE FROM ${table}`);
          for (const sql of [ledgerDdl(engine), 'UPDATE note SET reply_to = NULL', ...emptying, ...ROWS])
            await subject.writer.transaction((transaction) => transaction.execute(sql));
        });
        suite((options) => openStores(subject, options), engine, subject);
      });
  });
}
