import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { engineSuite, engineSuiteTables } from '../../src/testing/index.js';
import { onMysql, onPostgres } from '../support/databases.js';
import { scratchFolder } from '../support/scratch.js';
import { describeEngine, ENGINES, faultOf, LIMITS } from './subjects.js';

const SHOP = engineSuiteTables.join(';');

const endless = (mark: string) =>
  `SELECT sum(a.n * b.n % (c.n + d.n + e.n)) AS ${mark} FROM numbers a, numbers b, numbers c, numbers d, numbers e`;

for (const name of ENGINES) {
  describeEngine(name, SHOP, (shop) => {
    it.each(engineSuite)('$name', ({ run }) => run(shop.engine));

    it('keeps repeated column names, and takes a semicolon', async () => {
      const { columns, rows } = await shop.read('SELECT id AS a, price AS a FROM plans WHERE id = 2;');
      expect([columns.map((column) => column.name), rows]).toEqual([['a', 'a'], [[2, 20]]]);
    });

    it.each([
      'DELETE FROM plans RETURNING id',
      'CREATE TEMPORARY TABLE plans (price INTEGER)',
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

    it.runIf(name !== 'sqlite')('cuts a union of queries in parentheses at the row cap', async () => {
      const { rows, cutBy } = await shop.read('(SELECT a.n FROM numbers a, numbers b) UNION ALL (SELECT 1)');
      expect([rows.length, cutBy]).toEqual([100, 'rows']);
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

    it('estimates the rows of every scan', async () => {
      const { rowsScanned } = await shop.engine.plan(endless('slow'), LIMITS);
      expect(rowsScanned).toBeGreaterThan(2500);
    });
  });
}
