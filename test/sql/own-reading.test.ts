// Text that an engine reads in a way of its own gives that engine's result, or is refused.
import { expect, it, onTestFinished } from 'vitest';
import { openShop, TENANT_RULE } from '../gateway/shop.js';
import { ANONYMOUS } from '../support/caller.js';
import { describeWith } from '../support/needs.js';
import { freshMysql, mysqlServer } from '../support/servers.js';
import { SAMPLE_TABLES } from './support/fixtures.js';
import { guardedDatabase } from './support/open-contract.js';
import { type PlainEngine, plainMysql, plainSqlite } from './support/plain-engines.js';

async function open(engine: PlainEngine, url: string, setup: string, isShared: boolean) {
  await engine.exec(setup);
  const { guard, close } = await guardedDatabase(url, isShared ? undefined : setup, ['t', 'u', 'odd']);
  onTestFinished(async () => void (await Promise.all([engine.close(), close()])));
  return {
    async expectSame(sql: string) {
      const verdict = guard.check(sql, ANONYMOUS);
      expect
        .soft(verdict.allowed && (await engine.run(verdict.query.sql)), sql)
        .toEqual(await engine.run(sql));
    },
    expectRefused: (sql: string) => expect.soft(guard.check(sql, ANONYMOUS).allowed, sql).toBe(false),
  };
}

describeWith([mysqlServer], 'MySQL', () => {
  it('has its own reading of a leading interval, and of a name that starts with a digit', async () => {
    const url = await freshMysql();
    const odd =
      'CREATE TABLE odd (`1e1_0` INT, `1e1x` INT, `1$` INT, `0b12` INT, `1_0` INT); INSERT INTO odd VALUES (2, 3, 4, 5, 6);';
    const { expectSame, expectRefused } = await open(await plainMysql(url), url, SAMPLE_TABLES + odd, true);
    for (const item of [
      'INTERVAL 1 DAY + d',
      '(INTERVAL 1 DAY + d) > d',
      '(INTERVAL 1 DAY + d) + INTERVAL 1 MONTH',
      '(INTERVAL 1 DAY + d) + 1',
      'd + INTERVAL 1 DAY > d',
      'd < INTERVAL 1 DAY + d AND a > 1',
    ])
      await expectSame(`SELECT ${item} AS x FROM t`);
    for (const rest of ['> d', 'IS NULL', '- 1', '+ INTERVAL 1 MONTH', 'BETWEEN d AND d', 'NOT IN (d)']) {
      expectRefused(`SELECT INTERVAL 1 DAY + d ${rest} FROM t`);
      expectRefused(`SELECT d = INTERVAL 1 DAY + d ${rest} FROM t`);
    }
    for (const item of ['1$', '0b12', '1_0', '`1e1_0`', '1e1 _0'])
      await expectSame(`SELECT ${item} FROM odd`);
    for (const item of ['1e1_0', '1e1x', '1e1$']) expectRefused(`SELECT ${item} FROM odd`);
  });
});

it('SQLite has its own names for double-quoted strings, and for the columns of a bracketed join', async () => {
  const { expectSame, expectRefused } = await open(
    await plainSqlite(true),
    'sqlite::memory:',
    SAMPLE_TABLES,
    false,
  );
  for (const item of [
    '"z z"',
    '("zz")',
    '"zz" COLLATE nocase',
    '"a"',
    '"A" COLLATE nocase COLLATE binary',
    '1e1_0',
  ]) {
    await expectSame(`SELECT ${item} FROM t`);
    await expectSame(`SELECT * FROM (SELECT ${item} FROM t)`);
    await expectSame(`WITH c AS (SELECT ${item} FROM t UNION SELECT 1) SELECT * FROM c`);
  }
  await expectSame('SELECT zz FROM (SELECT "zz")');
  await expectSame('SELECT x.* FROM (u x), t');
  await expectSame('SELECT x.* FROM t, (u) x');
  expectRefused('SELECT u.* FROM u, t, (u x)');
  for (const from of [
    '(t JOIN u ON t.a = u.a)',
    '((t JOIN u ON t.a = u.a))',
    '(t JOIN u USING (a)) x',
    '(t JOIN u ON t.a = u.a) JOIN u w ON 1',
    '(t, u) JOIN u w ON 1',
    'u w JOIN (t JOIN u ON t.a = u.a) ON 1',
    'u w, (t, u)',
    'u w, (t JOIN u USING (a))',
    'u w, (t JOIN u ON t.a = u.a)',
    'u w, (t NATURAL JOIN u)',
    'u w, ((t, u), t v)',
    'u w, (t, (u, t v))',
    'u w LEFT JOIN (t JOIN u USING (a)) USING (c)',
    'u w, (t)',
  ])
    for (const sql of [`SELECT * FROM ${from}`, `SELECT * FROM (SELECT * FROM ${from})`])
      await expectSame(sql);
});

it('SQLite numbers the namesakes of a bracketed join alike where a policy confines one of its tables', async () => {
  const sql = `CREATE TABLE t (a INT, tenant TEXT); CREATE TABLE u (a INT);
    INSERT INTO t VALUES (1, 'acme'); INSERT INTO u VALUES (2)`;
  const query = "SELECT u.* FROM u w, (t, u) WHERE tenant = 'acme'";
  const { alice } = await openShop({ sql, tables: ['t', 'u'], rules: [{ ...TENANT_RULE, table: 'main.t' }] });
  const run = async (sql: string) =>
    (await alice.tools.find(({ name }) => name === 'run_query')?.call({ sql }))?.data;
  expect(await run(query)).toMatchObject({ columns: ['a:1'], rows: [[2]] });
  expect(await run(query.replace('u.*', '*'))).toMatchObject({ columns: ['a', 'a', 'tenant', 'a:1'] });
});
