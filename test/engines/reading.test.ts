import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { onMysql, onPostgres } from '../support/databases.js';
import { scratchFolder } from '../support/scratch.js';
import { describeEngine, ENGINES, faultOf, LIMITS } from './subjects.js';

const SHOP = `
  CREATE TABLE plans (id INTEGER PRIMARY KEY, name VARCHAR(20), price INTEGER);
  INSERT INTO plans VALUES (1, 'secret-basic', 10), (2, 'secret-pro', 20);
  CREATE TABLE numbers (n INTEGER);
  INSERT INTO numbers VALUES ${Array.from({ length: 1000 }, (_, n) => `(${n + 1})`)};`;

const MILLION = 'SELECT a.n FROM numbers a, numbers b';
const endless = (mark: string) =>
  `SELECT sum(a.n * b.n % (c.n + d.n + e.n)) AS ${mark} FROM numbers a, numbers b, numbers c, numbers d, numbers e`;

for (const name of ENGINES) {
  describeEngine(name, SHOP, (shop) => {
    it('keeps column names, repeated ones too, and states them for an empty result', async () => {
      const { columns, rows } = await shop.read('SELECT id AS a, price AS a FROM plans ORDER BY id DESC;');
      expect(columns.map((column) => column.name)).toEqual(['a', 'a']);
      expect(rows).toEqual([
        [2, 20],
        [1, 10],
      ]);
      expect(await shop.read('SELECT id FROM plans WHERE id < 0 -- none')).toMatchObject({
        columns: [{ name: 'id' }],
        rows: [],
        cutBy: null,
      });
    });

    it.each([
      'UPDATE plans SET price = 0',
      'DELETE FROM plans RETURNING id',
      'WITH x AS (UPDATE plans SET price = 0 RETURNING id) SELECT id FROM x',
      'WITH x AS (SELECT 1) UPDATE plans SET price = 0',
      'SELECT 1; UPDATE plans SET price = 0',
      'COMMIT; UPDATE plans SET price = 0',
      'DROP TABLE plans',
      'CREATE TEMPORARY TABLE plans (price INTEGER)',
      'EXPLAIN ANALYZE UPDATE plans SET price = 0',
      'SET TRANSACTION READ WRITE',
      'PRAGMA user_version = 7',
    ])('refuses %s with no guard in front', async (sql) => {
      expect(['read-only', 'invalid']).toContain(await faultOf(shop.read(sql)));
      expect(['read-only', 'invalid']).toContain(await faultOf(shop.engine.plan(sql, LIMITS)));
      expect(await shop.value('SELECT min(price) FROM plans')).toBe(10);
    });

    it('writes no file', async () => {
      const file = join(scratchFolder(), 'out');
      const attempts = {
        duckdb: [`COPY plans TO '${file}'`, `ATTACH '${file}' AS other`, `EXPORT DATABASE '${file}'`],
        sqlite: [`VACUUM INTO '${file}'`, `ATTACH '${file}' AS other`],
        postgres: [`COPY plans TO '${file}'`],
        mysql: [`SELECT id FROM plans INTO OUTFILE '${file}'`, `SELECT 1 INTO DUMPFILE '${file}'`],
      };
      for (const sql of attempts[name])
        expect(['read-only', 'permission']).toContain(await faultOf(shop.read(sql)));
      expect(existsSync(file)).toBe(false);
    });

    // On the servers, reading files is a privilege of the role. SQLite has no way to.
    it.runIf(name === 'duckdb')('reads no file', async () => {
      const file = join(scratchFolder(), 'notes.csv');
      writeFileSync(file, 'a\n1\n');
      expect(await faultOf(shop.read(`SELECT * FROM read_csv('${file}')`))).toBe('permission');
    });

    it.each([
      `/* first */ ${MILLION}`,
      `WITH x AS (${MILLION}) SELECT n FROM x`,
      name === 'sqlite' ? `${MILLION} UNION ALL SELECT 1` : `(${MILLION}) UNION ALL (SELECT 1)`,
      `SELECT n FROM (${MILLION} LIMIT 5000) x`,
      `${MILLION} LIMIT 500000`,
    ])('cuts %s at the row cap', async (sql) => {
      const { rows, cutBy } = await shop.read(sql);
      expect([rows.length, cutBy]).toEqual([100, 'rows']);
    });

    it('does not call a result cut that exactly meets a cap', async () => {
      const full = await shop.read('SELECT n FROM numbers WHERE n <= 100');
      expect([full.rows.length, full.cutBy]).toEqual([100, null]);
      const nine = 'SELECT n FROM numbers WHERE n <= 9';
      expect((await shop.read(nine, { maxBytes: 27 })).cutBy).toBeNull();
      const { rows, cutBy } = await shop.read(nine, { maxBytes: 26 });
      expect([rows.length, cutBy]).toEqual([8, 'bytes']);
    });

    it('returns from a result too long ever to finish', async () => {
      expect((await shop.read('SELECT a.n FROM numbers a, numbers b, numbers c, numbers d')).cutBy).toBe(
        'rows',
      );
    });

    it('leaves out a giant value, and goes on working', async () => {
      const giant = name === 'sqlite' ? 'hex(zeroblob(6000000))' : `repeat('x', 12000000)`;
      const result = await shop.read(
        `SELECT CASE WHEN id = 1 THEN 'small' ELSE ${giant} END AS v FROM plans`,
      );
      expect(result).toMatchObject({ columns: [{ name: 'v' }], rows: [['small']], cutBy: 'bytes' });
      expect(await shop.value('SELECT 1')).toBe(1);
    });

    const running = async (mark: string) => {
      const rows =
        name === 'postgres'
          ? await onPostgres(
              shop.url,
              `SELECT 1 FROM pg_stat_activity WHERE state = 'active' AND query LIKE '%AS ' || $1 || '%'`,
              [mark],
            )
          : await onMysql(
              shop.url,
              `SELECT 1 FROM information_schema.processlist WHERE info LIKE concat('%AS ', ?, '%')`,
              [mark],
            );
      return Object.keys(rows).length;
    };

    it('times out more often than it has connections', async () => {
      const faults = Array.from({ length: 11 }, () => faultOf(shop.read(endless('slow'), { timeoutMs: 50 })));
      expect(new Set(await Promise.all(faults))).toEqual(new Set(['timeout']));
      expect(await shop.value('SELECT 1')).toBe(1);
    });

    it('is cancelled before, at and after the start', async () => {
      expect(await faultOf(shop.read('SELECT 1', { signal: AbortSignal.abort() }))).toBe('cancelled');
      for (const delay of [0, 1, 2, 30]) {
        expect(await faultOf(shop.read(endless('slow'), { signal: AbortSignal.timeout(delay) }))).toBe(
          'cancelled',
        );
        expect(await shop.value('SELECT 1')).toBe(1);
      }
    });

    it.runIf(name === 'postgres' || name === 'mysql')('stops a cancelled query in the server', async () => {
      const mark = `mark_${process.pid}`;
      const controller = new AbortController();
      const fault = faultOf(shop.read(endless(mark), { signal: controller.signal, timeoutMs: 45_000 }));
      await expect.poll(() => running(mark), { timeout: 30_000 }).toBeGreaterThan(0);
      controller.abort();
      expect(await fault).toBe('cancelled');
      for (const delay of [0, 2, 10])
        await faultOf(shop.read(endless(mark), { signal: AbortSignal.timeout(delay) }));
      await expect.poll(() => running(mark), { timeout: 30_000 }).toBe(0);
    });

    it('queues 200 callers, and gives each its own answer', async () => {
      const numbers = Array.from({ length: 200 }, (_, index) => index + 1);
      expect(
        await Promise.all(numbers.map((n) => shop.value(`SELECT n FROM numbers WHERE n = ${n}`))),
      ).toEqual(numbers);
    });

    it('calls a mistake invalid only when it cannot quote data', async () => {
      for (const sql of [
        'SELECT nothing FROM plans',
        'SELECT 1 FROM nowhere',
        'SELECT 1 +',
        'SELECT no_such(1)',
      ]) {
        expect(await faultOf(shop.read(sql))).toBe('invalid');
        expect(await faultOf(shop.engine.plan(sql, LIMITS))).toBe('invalid');
      }
      const quoting = {
        duckdb: [`SELECT name::int FROM plans`, `SELECT error('Binder Error: ' || name) FROM plans`],
        sqlite: [`SELECT json_extract('{}', name) FROM plans`],
        postgres: ['SELECT name::int FROM plans', 'SELECT name::regclass FROM plans'],
        mysql: ['SELECT 9223372036854775807 + price FROM plans'],
      };
      for (const sql of quoting[name]) expect(await faultOf(shop.read(sql))).toBe('runtime');
      if (name !== 'mysql') return;
      // MySQL evaluates some arguments while it prepares.
      for (const call of [
        'extractvalue(1, concat(0x24, $))',
        'updatexml(1, concat(0x7e, $), 1)',
        'json_extract(1, $)',
        'name_const($, 1)',
      ]) {
        const sql = `SELECT ${call.replace('$', '(SELECT name FROM plans WHERE id = 1)')}`;
        const outcome = await shop.read(sql).then(String, (error) => `${error.fault} ${error.message}`);
        expect(outcome).not.toMatch(/^invalid.*secret/s);
      }
    });

    it('fails, and does not just end, when a late row fails', async () => {
      const overflow =
        name === 'sqlite'
          ? 'abs(-9223372036854775807 - a.n / 1000 * (b.n / 1000))'
          : '9223372036854775807 + (a.n * b.n - 999999)';
      const late = shop.read(`SELECT ${overflow} FROM numbers a, numbers b WHERE b.n > 700`, {
        maxRows: 10 ** 6,
        maxBytes: 2 ** 25,
      });
      expect(await faultOf(late)).toBe('runtime');
    });

    it.runIf(name === 'duckdb')('asks a PIVOT for its values', async () => {
      await expect(shop.read('PIVOT plans ON id USING sum(price)')).rejects.toThrow('must list its values');
      expect((await shop.read('PIVOT plans ON id IN (1, 2) USING sum(price)')).rows).toHaveLength(2);
    });

    it('plans without running', async () => {
      const { rowsScanned } = await shop.engine.plan(endless('slow'), LIMITS);
      expect(rowsScanned).toBeGreaterThan(2500);
    });
  });
}
