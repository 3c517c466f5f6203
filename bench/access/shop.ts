// A shop of 1,000 tenants and a million order lines. Only `customers` says whose a row is.
import { DuckDBInstance } from '@duckdb/node-api';
import { DatabaseSync } from '@photostructure/sqlite';
import { onMysql, onPostgres } from '../../test/support/databases.js';

export const TENANTS = 1000;
const CUSTOMERS = 20_000;
const ORDERS = 200_000;
export const LINES = 1_000_000;

/** Tenants' rows are interleaved, as they are when they arrive over time. */
export const tenantOfLine = (line: number) => (Math.floor(line / (LINES / ORDERS)) % CUSTOMERS) % TENANTS;

const DIGITS = Array.from({ length: 10 }, (_, n) => `(${n})`).join(', ');

const TABLES_AND_ROWS = `
CREATE TABLE digits (n INTEGER NOT NULL);
INSERT INTO digits VALUES ${DIGITS};
CREATE TABLE numbers AS SELECT a.n + 10 * b.n + 100 * c.n + 1000 * d.n + 10000 * e.n + 100000 * f.n AS n
  FROM digits a, digits b, digits c, digits d, digits e, digits f;
CREATE TABLE customers (id INTEGER PRIMARY KEY, tenant_id INTEGER NOT NULL, country INTEGER NOT NULL);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL, status VARCHAR(10) NOT NULL);
CREATE TABLE order_lines (
  id INTEGER PRIMARY KEY, order_id INTEGER NOT NULL, quantity INTEGER NOT NULL, cents INTEGER NOT NULL);
CREATE TABLE notes (id INTEGER PRIMARY KEY, body VARCHAR(100));
INSERT INTO customers SELECT n, n % ${TENANTS}, n % 7 FROM numbers WHERE n < ${CUSTOMERS} ORDER BY n;
INSERT INTO orders SELECT n, n % ${CUSTOMERS}, CASE WHEN n % 11 = 0 THEN 'open' ELSE 'paid' END
  FROM numbers WHERE n < ${ORDERS} ORDER BY n;
INSERT INTO order_lines SELECT n, (n - n % ${LINES / ORDERS}) / ${LINES / ORDERS}, 1 + n % 3, 100 + n % 9973
  FROM numbers WHERE n < ${LINES} ORDER BY n;
DROP TABLE numbers;
DROP TABLE digits;
CREATE INDEX customers_tenant ON customers (tenant_id);
CREATE INDEX orders_customer ON orders (customer_id);
CREATE INDEX order_lines_order ON order_lines (order_id);`;

/** Fills the empty database at `url`, and gathers its statistics. */
export async function fillShop(url: string) {
  const path = url.slice(url.indexOf(':') + 1);
  if (url.startsWith('postgres')) {
    await onPostgres(url, TABLES_AND_ROWS);
    await onPostgres(url, 'VACUUM ANALYZE');
  } else if (url.startsWith('mysql')) {
    await onMysql(url, `${TABLES_AND_ROWS} ANALYZE TABLE customers, orders, order_lines`);
  } else if (url.startsWith('sqlite')) {
    const database = new DatabaseSync(path);
    database.exec(`BEGIN; ${TABLES_AND_ROWS} COMMIT; ANALYZE`);
    database.close();
  } else {
    const instance = await DuckDBInstance.create(path);
    const connection = await instance.connect();
    await connection.run(`${TABLES_AND_ROWS} ANALYZE; CHECKPOINT`);
    connection.closeSync();
    instance.closeSync();
  }
}

/** Puts the same policy into PostgreSQL itself, and returns the URL of a role that it binds. */
export async function withRowLevelSecurity(ownerUrl: string) {
  const url = new URL(ownerUrl);
  url.username = `${url.pathname.slice(1)}_tenant`;
  const conditions = {
    customers: "tenant_id = current_setting('countersign.principal')::integer",
    orders: 'EXISTS (SELECT 1 FROM customers c WHERE c.id = customer_id)',
    order_lines: 'EXISTS (SELECT 1 FROM orders o WHERE o.id = order_id)',
  };
  const policies = Object.entries(conditions).map(
    ([table, condition]) =>
      `ALTER TABLE ${table} ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON ${table} USING (${condition});
      GRANT SELECT ON ${table} TO ${url.username};`,
  );
  await onPostgres(ownerUrl, `CREATE ROLE ${url.username} LOGIN; ${policies.join('\n')}`);
  return url.href;
}

/** A contract that allows every table whole. */
export const openContract = (schema: string) => ({
  name: 'bench',
  semantic: { allowed_tables: [{ schema, tables: ['customers', 'orders', 'order_lines', 'notes'] }] },
});

/** With a rule that leaves the queries as they are, so that a read takes the path of a ruled caller. */
export const ruledContract = (schema: string) => ({
  name: 'bench',
  semantic: {
    ...openContract(schema).semantic,
    rules: [
      {
        name: 'notes',
        description: 'Private.',
        enforcement: 'block',
        table: `${schema}.notes`,
        query_check: { blocked_columns: ['body'] },
      },
    ],
  },
});

export const policyContract = (schema: string) => ({
  ...openContract(schema),
  callers: { attributes: { tenant_id: { type: 'integer' } } },
  access: {
    rows: [
      { table: `${schema}.customers`, where: 'tenant_id = :tenant_id' },
      { table: `${schema}.orders`, through: { customer_id: `${schema}.customers.id` } },
      { table: `${schema}.order_lines`, through: { order_id: `${schema}.orders.id` } },
    ],
  },
});
