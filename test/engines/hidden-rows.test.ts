// What an access policy takes for granted of each engine's optimizer.
import { expect, it } from 'vitest';
import { describeEngine, ENGINES, faultOf } from './subjects.js';

const FENCE = {
  duckdb: 'OFFSET 0',
  sqlite: 'LIMIT -1 OFFSET 0',
  postgres: 'OFFSET 0',
  mysql: 'LIMIT 18446744073709551615',
};

// It overflows on the orders of customer 7, and on no others.
const FAILS = 'abs(o.amount - 1)';

const POLICIES = [
  `tenant = 'ours'`,
  `customer_id IN (SELECT id FROM customers WHERE tenant = 'ours')`,
  `EXISTS (SELECT 1 FROM customers c WHERE c.id = customer_id AND c.tenant = 'ours')`,
];

const LATE = [
  (rows: string) => `SELECT ${FAILS} FROM ${rows} WHERE o.id = 7`,
  (rows: string) => `SELECT ${FAILS} FROM ${rows} ORDER BY o.amount LIMIT 5`,
  (rows: string) => `SELECT ${FAILS} FROM ${rows} JOIN digits d ON d.n <= c.region WHERE o.id < 10`,
  (rows: string) => `SELECT min(${FAILS}) FROM ${rows}`,
  (rows: string) => `SELECT c.region, sum(${FAILS}) FROM ${rows} GROUP BY c.region`,
];

const EARLY = [
  (rows: string) => `SELECT count(*) FROM ${rows} WHERE ${FAILS} > 0`,
  (rows: string) => `SELECT count(*) FROM ${rows} WHERE o.id = 7 AND ${FAILS} > 0`,
  (rows: string) => `SELECT count(*) FROM ${rows} JOIN digits d ON d.n = ${FAILS}`,
  (rows: string) => `SELECT count(*) FROM ${rows} WHERE ${FAILS} IN (SELECT n FROM digits)`,
  (rows: string) => `SELECT o.amount FROM ${rows} GROUP BY o.amount HAVING ${FAILS} > 0`,
  (rows: string) => `SELECT DISTINCT ${FAILS} FROM ${rows} ORDER BY 1`,
];

const joined = (orders: string, customers = 'TRUE') =>
  `(SELECT * FROM orders WHERE ${orders}) o JOIN (SELECT * FROM customers WHERE ${customers}) c ON c.id = o.customer_id`;

for (const name of ENGINES) {
  const setup = `
    CREATE TABLE digits (n INTEGER);
    INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
    CREATE TABLE customers (id INTEGER PRIMARY KEY, tenant VARCHAR(9), region INTEGER);
    INSERT INTO customers SELECT 10 * a.n + b.n, 'ours', b.n FROM digits a, digits b;
    UPDATE customers SET tenant = 'theirs' WHERE id = 7;
    CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER, tenant VARCHAR(9), amount BIGINT, day DATE);
    INSERT INTO orders SELECT 1000 * a.n + 100 * b.n + id, id, tenant,
      CASE WHEN id = 7 THEN -9223372036854775807 ELSE region END,
      CAST(CASE WHEN id = 7 THEN '2300-01-01' ELSE '2025-01-01' END AS DATE) FROM digits a, digits b, customers;
    ${name === 'mysql' ? 'ANALYZE TABLE customers, orders' : 'ANALYZE'}`;

  describeEngine(name, setup, (shop) => {
    const failsOnlyUnhidden = async (query: (rows: string) => string, hidden: string[]) => {
      expect(await faultOf(shop.read(query(joined('TRUE')))), query('…')).toBe('runtime');
      for (const rows of hidden) expect(await faultOf(shop.read(query(rows))), query(rows)).toBe('none');
    };
    const fenced = POLICIES.map((policy) => joined(`${policy} ${FENCE[name]}`));

    it('works out a select list and its aggregates only on the rows that are left', async () => {
      const unfenced = [...POLICIES.map((policy) => joined(policy)), joined('TRUE', `tenant = 'ours'`)];
      for (const query of LATE) await failsOnlyUnhidden(query, unfenced);
    });

    it('moves no expression inside a fence', async () => {
      for (const query of EARLY) await failsOnlyUnhidden(query, fenced);
    });

    if (name === 'duckdb')
      it(`calls no function on a column's hidden bounds`, async () => {
        await failsOnlyUnhidden((rows) => `SELECT max(epoch_ns(o.day)) FROM ${rows}`, fenced);
      });

    if (name === 'postgres') {
      it('tries no condition on the statistics of a union', async () => {
        const union = `tenant = 'ours' UNION ALL SELECT * FROM orders WHERE FALSE OFFSET 0`;
        // The pattern's last character is an error, once a value has matched that far.
        await failsOnlyUnhidden(
          (rows) => `SELECT 1 FROM ${rows} WHERE o.tenant LIKE 'the%\\'`,
          [joined(union)],
        );
      });

      it('does not aggregate eagerly', async ({ skip }) => {
        const setting = await shop.value(`SELECT current_setting('enable_eager_aggregate', true)`);
        skip(setting === null, 'Eager aggregation needs PostgreSQL 19.');
        expect(setting).toBe('off');
      });
    }
  });
}
