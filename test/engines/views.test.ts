import mysql from 'mysql2/promise';
import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { parse } from '../../src/sql/syntax/parse.js';
import { arrange, describeEngine, ENGINES } from './subjects.js';

const QUERIES = {
  joined: `SELECT c.id, o.total FROM customers c JOIN orders o ON o.customer_id = c.id
           LEFT JOIN orders p ON p.id = o.id + 1 WHERE c.name <> 'it''s; AS' AND c.id IN (1, 2)`,
  grouped: `SELECT customer_id, count(*) AS n, count(DISTINCT total) AS kinds, max(total) AS most FROM orders
            GROUP BY customer_id HAVING sum(total) > 0 ORDER BY 1 LIMIT 5`,
  cased: `SELECT CASE WHEN name LIKE 'a%' THEN upper(name) WHEN name IS NULL THEN '' ELSE coalesce(name, '?') END AS label,
          CAST(id AS DECIMAL(9, 2)) AS n, -id AS negated FROM customers WHERE id BETWEEN 1 AND 9 AND NOT name = 'x'`,
  united: 'SELECT id FROM customers UNION SELECT id FROM orders UNION ALL SELECT 7 ORDER BY 1',
  nested: `WITH big AS (SELECT * FROM orders WHERE total > 1)
           SELECT c.id, (SELECT min(total) FROM big) AS lowest, row_number() OVER (PARTITION BY name ORDER BY c.id) AS place
           FROM (SELECT DISTINCT id, name FROM customers) c
           WHERE EXISTS (SELECT 1 FROM big WHERE customer_id = c.id) AND c.id NOT IN (SELECT total FROM orders)`,
};

for (const name of ENGINES) {
  const odd = name === 'mysql' ? '`x AS y`' : '"x AS y"';
  const setup = `
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name VARCHAR(9));
    CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER, total INTEGER);
    INSERT INTO customers VALUES (1, 'ann'); INSERT INTO orders VALUES (1, 1, 5);
    ${Object.entries(QUERIES)
      .map(([view, sql]) => `CREATE VIEW ${view} AS ${sql};`)
      .join('\n')}
    CREATE VIEW ${odd} (${odd}) /* AS */ AS SELECT name FROM customers -- the end
    ;`;

  describeEngine(name, setup, (shop) => {
    it.each([...Object.keys(QUERIES), 'x AS y'])('gives the query of the view %s', async (view) => {
      const sql = (await shop.table(view))?.definition?.sql ?? '';
      expect(sql).toMatch(/^[(\s]*(?:select|with)\b.*[^;\s]$/is);
      expect(() => parse(sql, name)).not.toThrow();
      const { rows } = await shop.read(`SELECT * FROM ${view in QUERIES ? view : odd}`);
      expect(rows).not.toEqual([]);
      expect((await shop.read(sql)).rows).toEqual(rows);
    });

    it('gives none for a table', async () => {
      expect(await shop.table('orders')).not.toHaveProperty('definition');
    });

    if (name === 'mysql') {
      it('gives none to a user who lacks SHOW VIEW', async () => {
        const engine = await shop.engineWith('SELECT ON joined', 'SELECT, SHOW VIEW ON cased');
        const { tables } = await engine.catalog();
        expect(tables.filter((table) => table.definition).map((table) => table.name)).toEqual(['cased']);
        expect(tables.map((table) => table.name)).toContain('joined');
      });

      it('waits for no locked table', async () => {
        const engine = await shop.engineWith(
          'SELECT, SHOW VIEW ON joined',
          'SELECT, UPDATE (total) ON orders',
        );
        const holder = await mysql.createConnection(shop.url);
        onTestFinished(() => holder.end());
        await holder.query('LOCK TABLES orders WRITE');
        const { tables } = await engine.catalog();
        expect(tables.find((table) => table.name === 'joined')?.definition).toBeDefined();
      });
    }

    if (name === 'postgres')
      it('passes over the views of a locked table until it is free', async () => {
        await arrange(shop.url, 'CREATE MATERIALIZED VIEW kept AS SELECT total FROM orders');
        const holder = new pg.Client(shop.url);
        await holder.connect();
        onTestFinished(() => holder.end());
        await holder.query('BEGIN; LOCK TABLE orders');
        expect(await shop.table('kept')).not.toHaveProperty('definition');
        expect((await shop.table('cased'))?.definition?.sql).toContain('public.customers');
        const locked = await shop.engine.schemaVersion();
        await holder.query('ROLLBACK');
        expect(await shop.engine.schemaVersion()).not.toBe(locked);
        expect((await shop.table('kept'))?.definition?.sql).toContain('public.orders');
      });

    if (name === 'duckdb')
      it(`seeks a view's tables in its own schema first`, async () => {
        await shop.writer.transaction(async ({ execute }) => {
          await execute('CREATE SCHEMA old');
          await execute('CREATE TABLE old.orders AS SELECT 99 AS total');
          await execute('CREATE VIEW old.sales AS SELECT total, name FROM orders, customers');
        });
        expect((await shop.read('SELECT * FROM old.sales')).rows).toEqual([[99, 'ann']]);
        const { tables } = await shop.engine.catalog();
        expect(tables.find((table) => table.name === 'sales')?.definition?.searchPath).toEqual([
          'old',
          'main',
        ]);
      });
  });
}
