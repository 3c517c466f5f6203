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
