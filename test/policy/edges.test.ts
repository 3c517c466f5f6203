// Where a policy meets the rarer shapes of schemas, contracts and queries.
import { describe, expect, it } from 'vitest';
import { createGuard } from '../../src/guard/guard.js';
import { parseContract } from '../../src/index.js';
import { callerOf } from '../../src/policy/caller.js';
import { arrange, NEEDS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { ask, FIRM, firmContract, MANAGER, openFirm, STORES } from './firm.js';

const keptForHr = (table: string, open = '"*"') =>
  `[{ schema: S, tables: [${open}] }, { schema: S, tables: [${table}], allowed_roles: [hr] }]`;
const NOTES = `${FIRM} CREATE VIRTUAL TABLE notes USING fts5(body, email, name); INSERT INTO notes VALUES ('red pen', 'cy@example.org', 'Cy')`;
const WITH_NOTES = '[{ schema: S, tables: ["*", notes] }]';

describe('a table that a group keeps from a wildcard', () => {
  it('stops the gateway if it is misspelt, and is only warned of with no wildcard', async () => {
    await expect(openFirm('sqlite', { groups: keptForHr('customer') })).rejects.toThrow(
      /firm\.yml:3: .*"main\.customers"/,
    );
    const { gateway } = await openFirm('sqlite', { groups: keptForHr('customer', 'products') });
    expect(gateway.warnings).toEqual([expect.stringContaining('main.customer is not in the database')]);
  });

  it('is not opened by a rename', async () => {
    const told: unknown[] = [];
    const { manager, db } = await openFirm('sqlite', {
      groups: keptForHr('customers'),
      onError: (error) => told.push(error),
    });
    await arrange(db, 'ALTER TABLE customers RENAME TO clients');
    expect(await ask(manager, 'SELECT email FROM clients')).toBe('table-closed');
    expect(await ask(manager, 'SELECT id FROM products')).toEqual([[1]]);
    expect(String(told)).toContain('Closed until it does: main.clients');
  });
});

describe('a view whose definition cannot be followed', () => {
  it("is not opened by a wildcard's mask", async () => {
    const access = 'access: { masks: [{ column: S.*.email, mask: email }] }';
    const { manager } = await openFirm('sqlite', { sql: NOTES, groups: WITH_NOTES, access });
    expect(await ask(manager, 'SELECT body FROM notes')).toBe('table-closed');
  });

  it('keeps a column that is named like a masked one blocked, once its rows are covered', async () => {
    const access = `access:
  rows: [{ table: S.notes, where: "TRUE" }]
  masks: [{ column: S.customers.email, mask: email }]`;
    const { manager } = await openFirm('sqlite', { sql: NOTES, groups: WITH_NOTES, access });
    expect(await ask(manager, 'SELECT body FROM notes')).toEqual([['red pen']]);
    expect(await ask(manager, 'SELECT email FROM notes')).toBe('blocked-column');
  });
});

it('closes a table whose chains fork too often to print, and reads those before it', async () => {
  const levels = Array.from({ length: 40 }, (_, level) => level + 1);
  const tables = [0, ...levels].map(
    (level) =>
      `CREATE TABLE t${level} (id INTEGER PRIMARY KEY, a INTEGER, b INTEGER); INSERT INTO t${level} VALUES (1, 1, 2), (2, 2, 2);`,
  );
  const entries = levels.flatMap((level) =>
    ['a', 'b'].map((key) => `    - { table: S.t${level}, through: { ${key}: S.t${level - 1}.id } }`),
  );
  const access = `access:\n  rows:\n    - { table: S.t0, where: "id IN (:store_ids)" }\n${entries.join('\n')}`;
  const { manager } = await openFirm('sqlite', { sql: tables.join(''), access });
  expect(await ask(manager, 'SELECT id FROM t4')).toEqual([[1]]);
  expect(await ask(manager, 'SELECT id FROM t9')).toBe('table-closed');
  expect(await ask(manager, 'SELECT id FROM t40')).toBe('no-rows-granted');
});

it("keeps a caller's CTE from standing for a policy's table, with no catalog", () => {
  const contract = parseContract(
    firmContract('public', {
      groups: '[{ schema: S, tables: [customers] }]',
      access: 'access: { rows: [{ table: S.customers, where: "store_id IN (SELECT store FROM Members)" }] }',
    }),
  );
  const verdict = createGuard({ contract, catalog: null, dialect: 'postgres' }).check(
    'WITH members AS (SELECT 2 AS store) SELECT id FROM customers',
    callerOf(contract, MANAGER),
  );
  expect(verdict.allowed && verdict.query.sql).toContain('SELECT "store" FROM "public"."members"');
});

describeWith(NEEDS.postgres, 'on PostgreSQL', () => {
  it("keeps what referred to a rule's table closed once that is dropped with its keys", async () => {
    const { manager, db } = await openFirm('postgres', {
      rules: [
        'table: S.customers, query_check: { required_filter_values: { column: store_id, values_by_principal: { mia: [1] } } }',
      ],
      onError: () => {},
    });
    await arrange(db, 'DROP TABLE customers CASCADE');
    for (const table of ['orders', 'order_lines'])
      expect(await ask(manager, `SELECT id FROM ${table}`)).toBe('table-closed');
    expect(await ask(manager, 'SELECT id FROM products')).toEqual([[1]]);
  });

  it('closes a view of a partition whose table is kept for others', async () => {
    const sql = `CREATE TABLE pay (n INTEGER) PARTITION BY LIST (n); CREATE TABLE pay_1 PARTITION OF pay DEFAULT;
      CREATE VIEW recent AS SELECT n FROM pay_1`;
    const { manager } = await openFirm('postgres', { sql, groups: keptForHr('pay') });
    expect(await ask(manager, 'SELECT n FROM recent')).toBe('table-closed');
  });

  it('shows the columns of a table whose key is in every grouping set', async () => {
    const { manager } = await openFirm('postgres', { access: STORES });
    const sql =
      'SELECT c.name FROM customers c GROUP BY GROUPING SETS ((c.id), (c.id, c.store_id)) ORDER BY 1';
    expect(await ask(manager, sql)).toEqual([['Ana'], ['Ana'], ['Bo'], ['Bo']]);
  });
});

describeWith(NEEDS.mysql, 'on MySQL', () => {
  it('names a column as the query spells it', async () => {
    const { manager, schema } = await openFirm('mysql', { access: STORES });
    const namesOf = async (sql: string) => (await manager.call('run_query', { sql })).data?.columns;
    expect(await namesOf(`SELECT ID, ${schema}.customers.Name, email FROM customers ORDER BY ID`)).toEqual([
      'ID',
      'Name',
      'email',
    ]);
    expect(await namesOf('SELECT * FROM (SELECT Total FROM orders GROUP BY Total) t')).toEqual(['Total']);
  });
});
