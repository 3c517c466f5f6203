import { beforeAll, describe, expect, it } from 'vitest';
import type { Guard } from '../../src/guard/guard.js';
import { ANONYMOUS } from '../support/caller.js';
import { allowed, guardOver } from './support/guards.js';
import { contractOf } from './support/shop.js';

let guard: Guard;
beforeAll(async () => {
  const setup = `CREATE TABLE invoice (id INTEGER, customer INTEGER, city TEXT, total INTEGER, twice INTEGER AS (total * 2));
    CREATE TABLE customer (id INTEGER, email TEXT, town TEXT)`;
  guard = await guardOver('duckdb', setup, contractOf('main', ['*']));
});

const firstOrigin = (sql: string) => allowed(guard.check(sql, ANONYMOUS)).origins()[0] ?? null;

describe('a stored value that the query did not choose', () => {
  it.each([
    ['city', 'SELECT city AS City FROM invoice WHERE id = 98'],
    ['id', 'SELECT * FROM invoice WHERE total = 5'],
    ['city', 'WITH i(a, b) AS (SELECT id, city FROM invoice) SELECT b FROM (SELECT * FROM i) WHERE a = 98'],
    ['city', 'SELECT city FROM invoice WHERE customer = 1 AND city IS NOT NULL ORDER BY id DESC LIMIT 1'],
    ['city', 'SELECT DISTINCT city FROM invoice WHERE customer = 1'],
    ['city', 'SELECT city FROM invoice WHERE customer = 1 GROUP BY city'],
    ['customer', "SELECT i.customer FROM invoice i JOIN customer c ON c.id = i.customer WHERE c.email = 'a'"],
  ])('is %s in %s', (column, sql) => {
    expect(firstOrigin(sql)).toEqual({
      table: expect.objectContaining({ schema: 'main', name: 'invoice' }),
      column,
      pinned: false,
    });
  });
});

describe('a value that is not simply stored has no origin', () => {
  it.each([
    'SELECT 9999 AS total',
    'WITH x AS (SELECT 9999 AS total) SELECT total FROM x',
    'SELECT total FROM invoice WHERE false UNION ALL SELECT 9999',
    'SELECT total FROM (VALUES (9999)) v(total)',
    'SELECT CASE WHEN false THEN total ELSE 9999 END AS total FROM invoice',
    'SELECT COALESCE(total, 9999) AS total FROM invoice',
    'SELECT CAST(total AS TINYINT) AS total FROM invoice',
    'SELECT total FROM invoice FULL JOIN (SELECT 9999 AS total) USING (total)',
    'SELECT total FROM invoice RIGHT JOIN (SELECT 9999 AS total) USING (total)',
    'SELECT * REPLACE (9999 AS id) FROM invoice',
    'SELECT i.total FROM (SELECT 1) LEFT JOIN invoice i ON false',
    'SELECT total FROM invoice GROUP BY ROLLUP (total)',
    'SELECT (SELECT total FROM invoice WHERE false)',
    "SELECT unnest({'total': 9999}), total FROM invoice",
    'WITH RECURSIVE r AS (SELECT total FROM invoice UNION SELECT 9999 FROM r) SELECT total FROM r',
  ])('%s', (sql) => expect(firstOrigin(sql)).toBeNull());
});

describe('a value that the query chose is pinned', () => {
  it.each([
    'SELECT total FROM invoice WHERE total = 999',
    'SELECT total FROM invoice WHERE total IN (999)',
    'SELECT total FROM invoice WHERE total > 998 AND total < 1000',
    "SELECT city FROM invoice WHERE city LIKE 'Pari_'",
    'SELECT city FROM invoice WHERE city IS NULL',
    'SELECT total AS t FROM invoice WHERE t = 999',
    'SELECT total FROM invoice JOIN (SELECT 999 AS total) USING (total)',
    'SELECT total FROM invoice NATURAL JOIN (VALUES (999)) v(total)',
    'SELECT total FROM invoice, range(999, 1000) r(n) WHERE n = total',
    'SELECT total FROM invoice GROUP BY total HAVING total = 999',
    'SELECT total FROM invoice ORDER BY abs(total - 999) LIMIT 1',
    'SELECT total FROM invoice ORDER BY 1 LIMIT 1',
    'SELECT total FROM invoice ORDER BY ALL LIMIT 1',
    'SELECT id FROM invoice LIMIT 1 OFFSET 998',
    'SELECT id FROM invoice WHERE rowid = 998',
    'SELECT id FROM invoice QUALIFY row_number() OVER () = 999',
    'SELECT id FROM invoice ASOF JOIN (SELECT 999 AS n) ON id >= n',
    'SELECT total FROM (SELECT total, total - 999 AS gap FROM invoice) WHERE gap = 0',
    'SELECT total FROM invoice WHERE twice = 1998',
    'SELECT a.total FROM invoice a JOIN invoice b ON a.id = b.id WHERE b.total = 999',
    'SELECT total FROM invoice WHERE id = (SELECT min(id) FROM invoice WHERE total = 999)',
    "SELECT i.city FROM invoice i JOIN customer c ON c.town = i.city WHERE c.town = 'Paris'",
    'SELECT total FROM invoice WHERE total IN (SELECT 999)',
    'SELECT total FROM invoice WHERE EXISTS (SELECT total INTERSECT SELECT 999)',
    "SELECT total FROM invoice i WHERE i::text LIKE '%999%'",
    "SELECT total FROM invoice WHERE COLUMNS('tot') = 999",
    "SELECT total FROM (SELECT total, {'n': total} AS s FROM invoice) WHERE s.n = 999",
  ])('%s', (sql) => expect(firstOrigin(sql)).toMatchObject({ pinned: true }));
});
