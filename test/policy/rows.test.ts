import { describe, expect, it } from 'vitest';
import { ENGINES, NEEDS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { ask, FIRM, MANAGER, openFirm, STORES } from './firm.js';

const LOOSE = {
  postgres: `CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
    CREATE TABLE notes (id INTEGER, tenant VARCHAR(10) COLLATE loose)`,
  mysql:
    'CREATE TABLE notes (id INTEGER, tenant VARCHAR(10) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci)',
  sqlite: 'CREATE TABLE notes (id INTEGER, tenant TEXT COLLATE NOCASE)',
  duckdb: 'CREATE TABLE notes (id INTEGER, tenant TEXT COLLATE NOCASE.NOACCENT)',
};

const FAILS_ON = (condition: string) => ({
  postgres: `1 / (CASE WHEN ${condition} THEN 0 ELSE 1 END) = 1`,
  duckdb: `CAST(CASE WHEN ${condition} THEN 'x' ELSE '1' END AS INTEGER) = 1`,
  mysql: `9223372036854775807 + (CASE WHEN ${condition} THEN 1 ELSE 0 END) > 0`,
  sqlite: `json(CASE WHEN ${condition} THEN 'x' ELSE '1' END) = '1'`,
});

for (const engine of ENGINES)
  describeWith(NEEDS[engine], `access.rows on ${engine}`, () => {
    it('gives each caller the union of its entries, along the whole chain', async () => {
      const { gateway, manager } = await openFirm(engine, { access: STORES });
      const both = gateway.session({
        roles: ['manager', 'customer'],
        attributes: { store_ids: [2], customer_id: 1 },
      });
      const orders = 'SELECT id FROM orders ORDER BY id';
      expect(await ask(manager, orders)).toEqual([[10], [11]]);
      expect(await ask(both, orders)).toEqual([[10], [12]]);
      expect(await ask(gateway.session({ roles: ['head_office'] }), orders)).toEqual([[10], [11], [12]]);
      expect(await ask(manager, 'SELECT id FROM order_lines')).toEqual([[100]]);
      expect(
        await ask(manager, 'SELECT p.id, l.id FROM products p LEFT JOIN order_lines l ON l.id = 101'),
      ).toEqual([[1, null]]);
    });

    it('refuses, with the cause, a caller to whom nothing is granted', async () => {
      const { gateway } = await openFirm(engine, { access: STORES });
      const refusal = async (roles: string[]) =>
        (
          await gateway
            .session({ roles, attributes: { store_ids: [] } })
            .call('run_query', { sql: 'SELECT 1 FROM order_lines' })
        ).text;
      expect(await refusal([])).toMatch(/the role manager, or the role customer.*no-rows-granted/);
      expect(await refusal(['manager'])).toContain('the attribute store_ids');
    });

    it('says which tables it cut', async () => {
      const { gateway, manager, schema } = await openFirm(engine, { access: STORES });
      const sql = 'SELECT 1 FROM order_lines l JOIN products p ON p.id = l.product_id';
      expect((await manager.call('run_query', { sql })).data?.filtered).toEqual([`${schema}.order_lines`]);
      expect((await manager.call('describe_table', { schema, table: 'orders' })).data?.filtered).toBe(true);
      expect((await manager.call('preview_table', { schema, table: 'orders' })).data?.row_count).toBe(2);
      const all = await gateway.session({ roles: ['head_office'] }).call('run_query', { sql });
      expect(all.data).not.toHaveProperty('filtered');
    });

    it('does not fail on a hidden row', async () => {
      const { manager } = await openFirm(engine, { access: STORES });
      const probe = (id: number) =>
        ask(manager, `SELECT o.id FROM orders o WHERE o.id = ${id} AND ${FAILS_ON('o.total > 0')[engine]}`);
      expect(await probe(12)).toEqual([]);
      expect(await probe(10)).toBe('query-failed');
    });

    it("lets none of the query's names capture the policy's", async () => {
      const { manager, schema } = await openFirm(engine, { access: STORES });
      const count = (sql: string) => ask(manager, sql);
      expect(
        await count('WITH customers AS (SELECT 3 AS id, 1 AS store_id) SELECT count(*) FROM orders'),
      ).toEqual([[2]]);
      expect(
        await count('SELECT (SELECT count(*) FROM orders) FROM (SELECT 1 AS store_id, 3 AS id) policy_row_1'),
      ).toEqual([[2]]);
      expect(await count(`SELECT max(${schema}.orders.total) FROM ${schema}.orders`)).toEqual([[6]]);
      // The other two take a schema before an alias as well.
      if (engine === 'postgres' || engine === 'duckdb')
        expect(
          await count(`SELECT (SELECT ${schema}.orders.id FROM products orders) FROM orders ORDER BY 1`),
        ).toEqual([[10], [11]]);
    });

    it.each([
      'tenant = :code',
      ':code = tenant',
      "tenant IN (:code, 'none')",
      'NOT (tenant <> :code)',
      'substr(tenant, 1, 9) = trim(:code)',
      'CASE tenant WHEN :code THEN 1 END = 1',
      ':code IN (SELECT n.tenant FROM notes n WHERE n.id = notes.id)',
    ])('compares a text value exactly in %s', async (where) => {
      const sql = `${LOOSE[engine]}; INSERT INTO notes VALUES (1, 'acme'), (2, 'ACME'), (3, 'ácme'), (4, 'acme ')`;
      const { gateway } = await openFirm(engine, {
        sql,
        access: `access: { rows: [{ table: S.notes, where: "${where}" }] }`,
      });
      const as = (code: string) => ask(gateway.session({ attributes: { code } }), 'SELECT id FROM notes');
      expect(await as('acme')).toEqual([[1]]);
      expect(await as("x' OR '1'='1\\")).toEqual([]);
    });

    it('compares the values of required_filter_values exactly', async () => {
      const sql = `${LOOSE[engine]}; INSERT INTO notes VALUES (1, 'acme'), (2, 'ACME'), (3, 'ácme'), (4, 'acme ')`;
      const rules = [
        'query_check: { required_filter_values: { column: tenant, values_by_principal: { mia: [acme] } } }',
      ];
      const { manager } = await openFirm(engine, { sql, rules });
      expect(await ask(manager, "SELECT id FROM notes WHERE tenant = 'acme'")).toEqual([[1]]);
      expect(await ask(manager, 'SELECT id FROM notes')).toBe('missing-filter');
    });

    it('serves a whole schema from one line, and takes :principal in the type of its column', async () => {
      const access = `access: { rows: [{ table: S.*, column: customer_id, where: "customer_id = :principal" }] }`;
      const { gateway } = await openFirm(engine, { access });
      const as = (principal: string, table: string) =>
        ask(gateway.session({ principal }), `SELECT id FROM ${table}`);
      expect(await as('3', 'orders')).toEqual([[12]]);
      expect(await as('3abc', 'orders')).toBe('no-rows-granted');
      expect(await as('3', 'customers')).toBe('table-closed');
    });

    it("runs a where's subquery under no policy, on a table that the caller cannot read", async () => {
      const where =
        "id IN (SELECT customer_id FROM orders WHERE total > :customer_id AND ':code' <> ' :code')";
      const { gateway } = await openFirm(engine, {
        groups: '[{ schema: S, tables: [customers] }]',
        access: `access: { rows: [{ table: S.customers, where: "${where}" }] }`,
      });
      const session = gateway.session({ attributes: { customer_id: 5 } });
      expect(await ask(session, 'SELECT id FROM customers ORDER BY id')).toEqual([[2], [3]]);
      expect(await ask(session, 'SELECT id FROM orders')).toBe('table-not-allowed');
    });
  });

describeWith(NEEDS.postgres, 'what expects a real table, on PostgreSQL', () => {
  const sql = `${FIRM} ALTER TABLE customers ADD prefs json DEFAULT '{"a": 1}'; ANALYZE`;

  it('GROUP BY a primary key shows the other columns, those with no equality too', async () => {
    const { manager } = await openFirm('postgres', { sql, access: STORES });
    const from = 'FROM customers c JOIN orders o ON o.customer_id = c.id';
    expect(
      await ask(manager, `SELECT c.name, c.prefs, sum(o.total) ${from} GROUP BY c.id ORDER BY c.born`),
    ).toEqual([
      ['Ana', '{"a": 1}', 5],
      ['Bo', '{"a": 1}', 6],
    ]);
    const named = await manager.call('run_query', { sql: `SELECT c.id, c.prefs ${from} GROUP BY 1` });
    expect(named.data?.columns).toEqual(['id', 'prefs']);
    expect(await ask(manager, `SELECT c.*, count(*) ${from} WHERE c.id = 2 GROUP BY c.id`)).toEqual([
      [2, 1, 'Bo', null, null, '{"a": 1}', 1],
    ]);
    expect(await ask(manager, `SELECT c.name ${from} GROUP BY c.store_id`)).toBe('query-failed');
  });

  it("gives a whole row, and refuses a sample and a row's address by name", async () => {
    const { manager } = await openFirm('postgres', { sql, access: STORES });
    expect(await ask(manager, 'SELECT to_jsonb(o) FROM orders o WHERE id >= 11 GROUP BY o.id')).toEqual([
      ['{"id": 11, "total": 6, "customer_id": 2}'],
    ]);
    expect(
      (await manager.call('run_query', { sql: 'SELECT 1 FROM orders TABLESAMPLE SYSTEM (50)' })).text,
    ).toContain('TABLESAMPLE');
    expect(await ask(manager, 'SELECT ctid FROM orders')).toBe('system-column');
  });

  it('lets the planner try no condition on the statistics of hidden rows', async () => {
    const secrets = `${FIRM} INSERT INTO customers SELECT n, 2, 'secret' FROM generate_series(10, 500) n; ANALYZE`;
    const { manager } = await openFirm('postgres', { sql: secrets, access: STORES });
    expect(await ask(manager, "SELECT id FROM customers WHERE name LIKE 'sec%\\'")).toEqual([]);
  });

  it("gives partitions and heirs their table's policy", async () => {
    const { manager } = await openFirm('postgres', {
      sql: `CREATE TABLE events (store_id int) PARTITION BY LIST (store_id);
        CREATE TABLE events_two PARTITION OF events FOR VALUES IN (2); INSERT INTO events VALUES (2);
        CREATE TABLE logs (store_id int); CREATE TABLE old_logs () INHERITS (logs); INSERT INTO old_logs VALUES (1), (2)`,
      access: `access: { rows: [{ table: S.events, where: "public.events.store_id IN (:store_ids)" }, { table: S.old_logs, where: "store_id IN (:store_ids)" }], shared: [S.logs] }`,
    });
    expect(await ask(manager, 'SELECT * FROM events_two')).toEqual([]);
    expect(await ask(manager, 'SELECT * FROM old_logs')).toEqual([[1]]);
    expect(await ask(manager, 'SELECT * FROM logs')).toBe('table-closed');
  });
});

describe("words that an engine lets a query's column take over", () => {
  it.each([
    [
      'sqlite',
      'store_id = 1 OR FALSE',
      'SELECT 1 AS "false" FROM products WHERE (SELECT count(*) FROM customers) = 3',
    ],
    [
      'duckdb',
      'born > current_date',
      `SELECT (SELECT count(*) FROM customers) FROM (SELECT DATE '1900-01-01' AS "current_date")`,
    ],
  ] as const)('are refused on %s', async (engine, where, sql) => {
    const access = `access: { rows: [{ table: S.customers, where: "${where}" }], shared: [S.products] }`;
    const { manager } = await openFirm(engine, { access });
    expect(await ask(manager, sql)).toBe('unsupported-syntax');
  });
});

describeWith(NEEDS.mysql, 'full-text MATCH', () => {
  it('is refused by name on a ruled table, and runs on a shared one', async () => {
    const sql = `${FIRM} CREATE FULLTEXT INDEX a ON customers (name); CREATE FULLTEXT INDEX b ON products (title)`;
    const { gateway } = await openFirm('mysql', { sql, access: STORES });
    const session = gateway.session(MANAGER);
    expect(
      (
        await session.call('run_query', {
          sql: "SELECT id FROM customers WHERE MATCH (name) AGAINST ('Ana')",
        })
      ).text,
    ).toContain('Full-text MATCH');
    expect(
      await ask(
        session,
        "SELECT l.id FROM order_lines l JOIN products p ON p.id = l.product_id WHERE MATCH (p.title) AGAINST ('pen')",
      ),
    ).toEqual([[100]]);
  });
});

describe("a host's own tool on DuckDB", () => {
  it("is given no query whose fence rests on the gateway's settings", async () => {
    const { manager } = await openFirm('duckdb', { access: STORES });
    const chart = manager.guard({ name: 'chart', description: 'Draws.', run: () => 'drawn' });
    expect((await chart.call({ sql: 'SELECT sum(total) FROM orders' })).data?.output).toBe('drawn');
    expect((await chart.call({ sql: 'SELECT id FROM orders WHERE 1 / total > 0' })).text).toContain(
      'Use run_query',
    );
  });
});
