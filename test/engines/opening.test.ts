import { chmodSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { SetupError } from '../../src/common/setup-error.js';
import { absoluteUrl, parseDatabaseUrl, redactUrl } from '../../src/engines/database-url.js';
import type { DatabaseOptions } from '../../src/engines/engine.js';
import { openDatabase } from '../../src/engines/open-database.js';
import { freePort } from '../support/local-servers.js';
import { scratchFolder } from '../support/scratch.js';
import { createdWith, describeEngine, faultOf, LIMITS } from './subjects.js';

async function refusal(options: DatabaseOptions) {
  const error = await openDatabase(options).then(
    (database) => database.close(),
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).not.toMatch(/\n|hunter2/);
  return error.message;
}

async function opened(options: DatabaseOptions) {
  const database = await openDatabase(options);
  onTestFinished(() => database.close());
  return database;
}

describe('a database URL', () => {
  it('names its dialect and an absolute path', () => {
    expect(parseDatabaseUrl('PostgreSQL://me@/shop?host=/run/postgresql').dialect).toBe('postgres');
    expect(parseDatabaseUrl('mariadb://me@localhost/shop').dialect).toBe('mysql');
    expect(absoluteUrl('sqlite:my shop.db')).toBe(`sqlite:${resolve('my shop.db')}`);
    expect(absoluteUrl('duckdb:///data/shop.db')).toBe('duckdb:/data/shop.db');
    expect(absoluteUrl('duckdb::memory:')).toBe('duckdb::memory:');
  });

  it('loses its password wherever that stands', () => {
    expect(redactUrl('postgres://me:hun@ter/2@localhost/shop')).toBe('postgres://me:***@localhost/shop');
    expect(redactUrl('postgres://localhost:5432/shop?password=a@b&x=1')).toBe(
      'postgres://localhost:5432/shop?password=***&x=1',
    );
  });

  it.each([
    '',
    'shop.db',
    'sqlite:',
    'oracle://me:hunter2@localhost',
    'postgres://me:1/hunter2@localhost/a',
    'mysql://me:#hunter2@localhost',
  ])('is refused as "%s"', async (url) => expect(await refusal({ url })).toMatch(/^The database URL/));

  it('takes --setup only in memory, and --write-db only for the same database', async () => {
    expect(await refusal({ url: 'sqlite:shop.db', setupSql: '' })).toContain('in-memory');
    expect(await refusal({ url: 'sqlite:a.db', writeUrl: 'sqlite:b.db', writable: true })).toContain(
      'same database',
    );
  });
});

for (const name of ['postgres', 'mysql'] as const) {
  describeEngine(name, 'SELECT 1', (subject) => {
    it('refuses a wrong role, for either side, and a server that is down', async () => {
      const url = Object.assign(new URL(subject.url), { username: 'nobody', password: 'hunter2' });
      expect(await refusal({ url: url.href })).toContain('nobody');
      expect(await refusal({ url: subject.url, writeUrl: url.href, writable: true })).toContain('nobody');
      url.host = `127.0.0.1:${await freePort()}`;
      expect(await refusal({ url: url.href })).toContain('ECONNREFUSED');
    });
  });
}

describe.each(['duckdb', 'sqlite'] as const)('%s', (name) => {
  it('refuses a missing file without creating it, a folder, and a file of another kind', async () => {
    const path = join(scratchFolder(), 'shop.db');
    expect(await refusal({ url: `${name}:${path}`, writable: true })).toContain('no database file');
    expect(existsSync(path)).toBe(false);
    expect(await refusal({ url: `${name}:${dirname(path)}` })).toContain('not a file');
    writeFileSync(path, 'These are notes.\n'.repeat(1000));
    expect(await refusal({ url: `${name}:${path}` })).toMatch(/not a (valid DuckDB )?database/);
  });

  it.skipIf(process.getuid?.() === 0)('refuses to write in a read-only folder', async () => {
    const url = await createdWith(name, 'CREATE TABLE t (n INTEGER)');
    const folder = dirname(url.slice(name.length + 1));
    chmodSync(folder, 0o555);
    onTestFinished(() => chmodSync(folder, 0o755));
    expect(await refusal({ url, writable: true })).toContain('read-only');
  });

  it('leaves a file that it only reads as it was', async () => {
    const url = await createdWith(name, 'CREATE TABLE t (n INTEGER)');
    const bytes = () => readFileSync(url.slice(name.length + 1));
    const before = bytes();
    const database = await openDatabase({ url });
    await database.engine.read('SELECT * FROM t', LIMITS);
    await database.close();
    expect(bytes().equals(before)).toBe(true);
    expect(await faultOf(database.engine.read('SELECT 1', LIMITS))).toBe('connection');
  });

  it('loads a dump with a BOM and CRLF into memory that both sides share, and that outlives a timeout', async () => {
    const setupSql =
      '\uFEFFBEGIN;\r\nCREATE TABLE t (n INTEGER);\r\nINSERT INTO t VALUES (1);\r\nCOMMIT;\r\n-- end';
    const { engine, writer } = await opened({ url: `${name}::memory:`, setupSql, writable: true });
    await writer?.transaction(({ execute }) => execute('INSERT INTO t VALUES (2)'));
    const endless = 'WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r';
    expect(await faultOf(engine.read(endless, { ...LIMITS, timeoutMs: 50 }))).toBe('timeout');
    expect((await engine.read('SELECT sum(n) FROM t', LIMITS)).rows).toEqual([[3]]);
  });

  it('says why the setup failed', async () => {
    expect(await refusal({ url: `${name}::memory:`, setupSql: 'INSERT INTO nowhere VALUES (1)' })).toMatch(
      /--setup.*nowhere/,
    );
  });
});

describe('SQLite', () => {
  it('follows a file that is replaced', async () => {
    const [url, next] = [
      await createdWith('sqlite', 'CREATE TABLE a (n)'),
      await createdWith('sqlite', 'CREATE TABLE b (n)'),
    ];
    const { engine } = await opened({ url });
    const before = await engine.schemaVersion();
    renameSync(next.slice('sqlite:'.length), url.slice('sqlite:'.length));
    expect(await engine.schemaVersion()).not.toBe(before);
    expect((await engine.catalog()).tables).toMatchObject([{ name: 'b' }]);
  });

  it('reads virtual tables, and lists what it can beside a broken view', async () => {
    const setupSql = `CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('red fox'); CREATE VIEW broken AS SELECT * FROM gone`;
    const { engine } = await opened({ url: 'sqlite::memory:', setupSql });
    const sql = `SELECT body, value FROM notes, json_each('[7]') WHERE notes MATCH 'fox'`;
    expect((await engine.read(sql, LIMITS)).rows).toEqual([['red fox', 7]]);
    expect(new Set((await engine.catalog()).tables.map(({ kind }) => kind))).toEqual(new Set(['view']));
  });
});

describe('a DuckDB file that is opened read-only', () => {
  const open = async () =>
    (
      await opened({
        url: await createdWith('duckdb', 'CREATE TABLE t AS FROM range(50000) r(n); CREATE SEQUENCE ids'),
      })
    ).engine;

  it('changes nothing, though its reads have no transaction', async () => {
    const engine = await open();
    for (const sql of [
      'DELETE FROM t',
      'WITH x AS (SELECT 1) DELETE FROM t',
      'WITH x AS (DELETE FROM t RETURNING n) SELECT n FROM x',
      'SELECT 1; CREATE TEMPORARY TABLE t (n INTEGER)',
      'CREATE TEMPORARY TABLE t (n INTEGER)',
      'SELECT * FROM (PIVOT t ON n)',
    ]) {
      expect(['read-only', 'invalid']).toContain(await faultOf(engine.read(sql, LIMITS)));
      expect(['read-only', 'invalid']).toContain(await faultOf(engine.plan(sql, LIMITS)));
    }
    expect(await faultOf(engine.read("SELECT nextval('ids')", LIMITS))).not.toBe('none');
    expect((await engine.read('SELECT count(*) FROM t', LIMITS)).rows).toEqual([[50000]]);
  });

  it('reads on after a result that was cut, and after a failure', async () => {
    const engine = await open();
    expect((await engine.read('SELECT a.n FROM t a, t b', LIMITS)).cutBy).toBe('rows');
    expect(await faultOf(engine.read("SELECT ('x' || n)::INTEGER FROM t", LIMITS))).toBe('runtime');
    expect(await engine.plan('SELECT n FROM t', LIMITS)).toMatchObject({ rowsScanned: 50000 });
  });
});
