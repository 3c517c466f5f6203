// Differences from a twin that generated queries once found, each in its smallest form.
import { expect, it } from 'vitest';
import { type EngineName, NEEDS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { ask, FIRM, openFirm, STORES } from './firm.js';

async function columnsOf(engine: EngineName, sql: string) {
  const { manager } = await openFirm(engine, { access: STORES });
  return (await manager.call('run_query', { sql })).data?.columns;
}

it("reads an outer table whose alias is an inner column's name, in DuckDB", async () => {
  const { manager } = await openFirm('duckdb', { access: STORES });
  const sql =
    'SELECT (SELECT count(*) FROM products WHERE title.total = 6) AS n FROM orders title ORDER BY 1';
  expect(await ask(manager, sql)).toEqual([[0], [1]]);
});

it('names an item after its own scan of a table that is written two ways, in DuckDB', async () => {
  expect(await columnsOf('duckdb', 'SELECT (SELECT count(id) FROM main.orders) FROM orders o')).toEqual([
    '(SELECT count(id) FROM main.orders)',
  ]);
});

it('gives a column that a FULL JOIN merges its plain name, in SQLite', async () => {
  expect(await columnsOf('sqlite', 'SELECT id FROM orders FULL JOIN customers USING (id)')).toEqual(['id']);
});

describeWith(NEEDS.postgres, 'PostgreSQL', () => {
  it('names a whole row after its table, where the policy has renamed the scan', async () => {
    const sql = 'SELECT CAST(orders.* AS TEXT) FROM orders WHERE public.orders.id IN (SELECT id FROM orders)';
    expect(await columnsOf('postgres', sql)).toEqual(['orders']);
  });
});

describeWith(NEEDS.mysql, 'MariaDB', () => {
  it.each(['customers', '(SELECT id, email FROM customers) c'])(
    'keeps both names of a mask that is shown twice, from %s',
    async (from) => {
      const access = 'access: { masks: [{ column: S.customers.email, mask: email }] }';
      const { manager } = await openFirm('mysql', { access });
      const sql = `SELECT COUNT(*) AS n, email, email AS again FROM ${from} GROUP BY id`;
      expect((await manager.call('run_query', { sql })).data?.columns).toEqual(['n', 'email', 'again']);
    },
  );

  it('keeps the rows of a chain that ends in EXISTS, below an outer join', async () => {
    const { manager } = await openFirm('mysql', {
      sql: `${FIRM} CREATE TABLE grants (customer_id INTEGER); INSERT INTO grants VALUES (1), (2);`,
      access: STORES.replace(
        'store_id IN (:store_ids)',
        'EXISTS (SELECT 1 FROM grants g WHERE g.customer_id = customers.id)',
      ),
    });
    expect(
      await ask(manager, 'SELECT l.id FROM products p LEFT JOIN order_lines l ON l.product_id = p.id'),
    ).toEqual([[100]]);
  });
});

it("skips rows, not a policy's matches, for an OFFSET in SQLite", async () => {
  const sql = `${FIRM} CREATE TABLE grants (customer_id INTEGER, login TEXT); INSERT INTO grants VALUES (1, 'mia'), (1, 'mia')`;
  const where = 'EXISTS (SELECT 1 FROM grants g WHERE g.customer_id = customers.id AND g.login = :principal)';
  const { manager } = await openFirm('sqlite', {
    sql,
    access: `access: { rows: [{ table: S.customers, where: "${where}" }] }`,
  });
  expect(await ask(manager, 'SELECT id FROM customers ORDER BY 1 LIMIT 5 OFFSET 1')).toEqual([]);
});

describeWith(NEEDS.mysql, "MariaDB's optimizer", () => {
  it("never gives a row the answer that it found for another tenant's", async () => {
    const sql = `CREATE TABLE teams (tenant VARCHAR(9)) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
      CREATE TABLE notes (id INTEGER PRIMARY KEY, tenant VARCHAR(9)) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
      INSERT INTO teams VALUES ('acme'), ('ácme'); INSERT INTO notes VALUES (1, 'acme'), (2, 'ácme'), (3, 'ACME')`;
    const access = `access:
  rows:
    - { table: S.teams, where: "tenant = :code" }
    - { table: S.notes, through: { tenant: S.teams.tenant } }`;
    const { gateway } = await openFirm('mysql', { sql, access });
    const as = (code: string) => ask(gateway.session({ attributes: { code } }), 'SELECT id FROM notes');
    expect([await as('acme'), await as('ácme')]).toEqual([[[1]], [[2]]]);
  });

  it('loses no row under two windows and an IN', async () => {
    const sql = `CREATE TABLE items (order_id INTEGER, line INTEGER, amount INTEGER, PRIMARY KEY (order_id, line));
      CREATE TABLE sizes (n BIGINT); INSERT INTO sizes VALUES (3), (7), (8), (9), (NULL);
      INSERT INTO items SELECT seq DIV 2, seq % 2, seq FROM seq_1_to_40; ANALYZE TABLE items, sizes`;
    const access = 'access: { rows: [{ table: S.items, where: "line = 1" }], shared: [S.sizes] }';
    const { manager } = await openFirm('mysql', { sql, access });
    const query = `SELECT sum(amount) OVER (PARTITION BY amount), sum(order_id) OVER (PARTITION BY line) FROM items
      WHERE order_id IN (SELECT n FROM sizes) AND order_id BETWEEN 1 AND 3`;
    expect(await ask(manager, query)).toEqual([['7', '3']]);
  });
});
