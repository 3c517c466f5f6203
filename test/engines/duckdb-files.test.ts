import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openReading } from '../../src/gateway/open-reading.js';
import { ANONYMOUS } from '../support/caller.js';
import { projectRoot } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { createdWith, faultOf, LIMITS } from './subjects.js';

async function reading(db: string, semantic: object = {}, folder = scratchFolder()) {
  const contract = join(folder, 'contract.json');
  const allowed_tables = [{ schema: 'main', tables: ['*'] }];
  writeFileSync(contract, JSON.stringify({ name: 'shop', semantic: { allowed_tables, ...semantic } }));
  const { database, reader } = await openReading({ contract, db });
  onTestFinished(() => database.close());
  return { engine: database.engine, run: (sql: string) => reader.run({ sql, caller: ANONYMOUS }) };
}

describe('a DuckDB file with no declared writes', () => {
  /** The arguments of a Node that opens the file to write, as dbt does, and holds it until its input ends. */
  const otherProgram = (url: string, sql: string) => [
    '--input-type=module',
    '-e',
    `const { DuckDBInstance } = await import('@duckdb/node-api');
     const instance = await DuckDBInstance.create(${JSON.stringify(url.slice('duckdb:'.length))});
     await (await instance.connect()).run(${JSON.stringify(sql)});
     console.log('open'); process.stdin.resume();`,
  ];
  const change = (url: string, sql: string) =>
    expect
      .poll(() => spawnSync(process.execPath, otherProgram(url, sql), { cwd: projectRoot }).status, {
        timeout: 30_000,
        interval: 500,
      })
      .toBe(0);

  it('is released when idle, and its new schema is read', async () => {
    const url = await createdWith('duckdb', 'CREATE TABLE a AS SELECT 1 AS n');
    const { engine, run } = await reading(url);
    expect(await run('SELECT n FROM a')).toMatchObject({ result: { rows: [[1]] } });
    const before = await engine.schemaVersion();
    await change(url, 'CREATE TABLE b AS SELECT 2 AS n');
    const after = await engine.schemaVersion();
    expect(after).not.toBe(before);
    expect(await run('SELECT n FROM b')).toMatchObject({ result: { rows: [[2]] } });
    expect(await engine.schemaVersion()).toBe(after);
  });

  it('says to try again while another process holds it, and then reads on', async () => {
    const url = await createdWith('duckdb', 'CREATE TABLE a AS SELECT 1 AS n');
    const { run } = await reading(url);
    await change(url, 'SELECT 1');
    const holder = spawn(process.execPath, otherProgram(url, 'UPDATE a SET n = 2'), { cwd: projectRoot });
    onTestFinished(() => void holder.kill());
    await once(holder.stdout, 'data');
    expect(await run('SELECT n FROM a')).toMatchObject({
      kind: 'error',
      fault: 'connection',
      message: expect.stringContaining('Try again'),
    });
    holder.stdin.end();
    await once(holder, 'exit');
    expect(await run('SELECT n FROM a')).toMatchObject({ result: { rows: [[2]] } });
  });
});

describe('a DuckDB view over files', () => {
  async function lake(semantic: object) {
    const folder = scratchFolder();
    const [open, closed] = [join(folder, "o'pen"), join(folder, "o'pen-not")].map((path) => {
      mkdirSync(path);
      return path.replace("'", "''");
    });
    const url = await createdWith(
      'duckdb',
      `COPY (SELECT 1 AS n, 'secret' AS s) TO '${open}/a.parquet'; COPY (SELECT 2 AS n) TO '${closed}/b.parquet';
       CREATE VIEW a AS SELECT n FROM read_parquet('${open}/*.parquet'); CREATE VIEW b AS FROM '${closed}/b.parquet';
       CREATE TABLE json AS SELECT 3 AS n`,
    );
    const allowed_tables = [{ schema: 'main', tables: ['a', 'b', 'json'] }];
    return { open: open as string, ...(await reading(url, { allowed_tables, ...semantic }, folder)) };
  }
  const NAMES_THE_KEY = { kind: 'error', message: expect.stringContaining('semantic.view_folders') };

  it('says how to open its folder', async () => {
    expect(await (await lake({})).run('SELECT n FROM a')).toMatchObject(NAMES_THE_KEY);
  });

  it("reads the contract's folders, and no other", async () => {
    const { run } = await lake({ view_folders: ["o'pen"] });
    const sql =
      'WITH c AS (SELECT n FROM a UNION ALL SELECT n FROM main.json) SELECT sum(n + x)::int FROM c, unnest([0]) u(x)';
    expect(await run(sql)).toMatchObject({ result: { rows: [[4]] } });
    expect(await run('SELECT n FROM b')).toMatchObject(NAMES_THE_KEY);
  });

  it("opens no file to a query's own SQL, whatever the guard lets by", async () => {
    const { open, engine, run } = await lake({
      view_folders: ["o'pen"],
      allowed_functions: ['read_parquet'],
    });
    expect((await run(`SELECT s FROM read_parquet('${open}/a.parquet')`)).kind).not.toBe('rows');
    const path = open.replace("''", "'");
    for (const source of [
      `read_parquet('${open}/a.parquet')`,
      `'${open}/a.parquet'`,
      `"${path}/a".parquet`,
      `"${relative('.', path)}/a.parquet"`,
      `glob('${open}/*')`,
      `query_table('${open}/a.parquet')`,
      `(SELECT (SELECT content FROM system.main.READ_BLOB('${open}/a.parquet')))`,
      `(DESCRIBE '${open}/a.parquet')`,
      `(SUMMARIZE '${open}/a.parquet')`,
    ]) {
      expect(await faultOf(engine.read(`SELECT * FROM ${source}`, LIMITS)), source).toBe('permission');
      expect(await faultOf(engine.plan(`SELECT * FROM ${source}`, LIMITS)), source).toBe('permission');
    }
  });
});
