import { isDeepStrictEqual } from 'node:util';
import { expect, it } from 'vitest';
import type { Guard } from '../../src/guard/guard.js';
import { print } from '../../src/sql/print/print.js';
import { parse } from '../../src/sql/syntax/parse.js';
import { ANONYMOUS } from '../support/caller.js';
import { describeWith, sharedData } from '../support/needs.js';
import { freshPostgres, postgresServer } from '../support/servers.js';
import { corpus, sharedText } from './support/corpora.js';
import { madeUpRows, type TableShape } from './support/made-up-rows.js';
import { guardedDatabase } from './support/open-contract.js';
import { type PlainEngine, plainDuckdb, plainPostgres, plainSqlite } from './support/plain-engines.js';

const corpora = sharedData('corpora');

class Tally {
  readonly faults: string[] = [];
  compared = 0;
  withRows = 0;

  /** Runs the original on one engine and what the guard prints on the other. Both hold the same rows. */
  async compare(
    { id, sql }: { id: string; sql: string },
    guard: Guard,
    lenient: PlainEngine,
    strict = lenient,
  ) {
    const original = await lenient.run(sql).catch(() => null);
    const verdict = guard.check(sql, ANONYMOUS);
    if (!original) return;
    if (!verdict.allowed) {
      this.faults.push(`${id} is refused: ${verdict.violations[0]?.message}`);
      return;
    }
    this.compared++;
    if (original.rows.some((row) => row.some((value) => value !== null))) this.withRows++;
    const printed = await strict.run(verdict.query.sql).catch((error) => error.message);
    if (!isDeepStrictEqual(printed, original)) this.faults.push(`${id} differs: ${verdict.query.sql}`);
  }
}

const shapesOf = (tables: Awaited<ReturnType<typeof guardedDatabase>>['catalog']['tables']): TableShape[] =>
  tables.map(({ name, columns }) => ({
    name,
    columns: columns.map((column) => ({ name: column.name, type: column.type.name })),
  }));

async function compareTpc(name: string, url: string, engine: PlainEngine, rowCount: number) {
  const schema = sharedText('corpora', 'schemas', `${name}.sql`);
  const queries = corpus(name);
  await engine.exec(schema);
  const { guard, catalog, close } = await guardedDatabase(
    url,
    url.startsWith('duckdb') ? schema : undefined,
    ['*'],
  );
  await close();
  const tally = new Tally();
  const tables = shapesOf(catalog.tables);
  for (const query of queries) {
    // Each query gets rows made for its own filters.
    const used = tables.filter((table) => new RegExp(`\\b${table.name}\\b`, 'i').test(query.sql));
    await engine.exec(madeUpRows(used, [query.sql], rowCount));
    const { compared } = tally;
    await tally.compare(query, guard, engine);
    if (tally.compared > compared) continue;
    // The original fails on these rows, as when a scalar subquery finds two.
    await engine.exec(madeUpRows(used, [query.sql], 1));
    await tally.compare(query, guard, engine);
  }
  await engine.close();

  return tally;
}

describeWith([corpora], 'the corpora, through the guard', () => {
  it.each([
    ['tpch', 30],
    ['tpcds', 12],
  ])('%s gives the same columns and rows on DuckDB', async (name, rowCount) => {
    const tally = await compareTpc(name, 'duckdb::memory:', await plainDuckdb(), rowCount);
    expect(tally.faults).toEqual([]);
    expect(tally.compared).toBe(corpus(name).length);
    expect(tally.withRows).toBeGreaterThanOrEqual(tally.compared / 2);
  });

  it.each(['spider', 'spider2-sqlite'])('%s gives the same columns and rows on SQLite', async (name) => {
    const schemas: Record<string, Record<string, Record<string, string>>> = JSON.parse(
      sharedText('corpora', 'schemas', `${name}.json`),
    );
    const tally = new Tally();
    for (const [db, schema] of Object.entries(schemas)) {
      const queries = corpus(name).filter((query) => query.db === db);
      const tables = Object.entries(schema)
        .filter(([table]) => !table.startsWith('sqlite_'))
        .map(([table, columns]) => ({
          name: table,
          columns: Object.entries(columns).map(([column, type]) => ({ name: column, type })),
        }));
      const ddl = tables
        .map(
          (table) =>
            `CREATE TABLE "${table.name}" (${table.columns.map((column) => `"${column.name}" ${column.type}`)});`,
        )
        .join('');
      const { guard, close } = await guardedDatabase('sqlite::memory:', ddl, ['*']);
      await close();
      // The originals need double-quoted strings, which the gateway's own connection turns off.
      const engines = [await plainSqlite(true), await plainSqlite(false)] as const;
      const rows = madeUpRows(
        tables,
        queries.map(({ sql }) => sql),
        20,
      );
      // Made-up rows can hold a cycle, on which a recursive query would never end. SQLite needs no keyword for one.
      const recursive = queries.filter(({ sql }) => /\bunion\b/i.test(sql) && /\bwith\b/i.test(sql));
      for (const engine of engines) await engine.exec(ddl);
      for (const query of recursive) await tally.compare(query, guard, ...engines);
      for (const engine of engines) await engine.exec(rows);
      for (const query of queries)
        if (!recursive.includes(query)) await tally.compare(query, guard, ...engines);
      for (const engine of engines) await engine.close();
    }

    expect(tally.faults).toEqual([]);
    expect(tally.compared).toBe(corpus(name).length);
    expect(tally.withRows).toBeGreaterThanOrEqual(tally.compared / 2);
  });

  it.each(['spider2-bigquery', 'spider2-snowflake'])(
    'every single statement of %s parses, and so does its printed form',
    (name) => {
      const queries = corpus(name).filter(({ sql }) => !/^\s*(DECLARE|CREATE)\b/im.test(sql));
      expect(queries.length).toBeGreaterThan(80);
      for (const { sql, dialect } of queries) {
        const printed = print(parse(sql, dialect), dialect);
        expect(print(parse(printed, dialect), dialect)).toBe(printed);
      }
    },
  );
});

describeWith([corpora, postgresServer], 'the corpora on PostgreSQL', () => {
  it.each([
    ['tpch', 30],
    ['tpcds', 12],
  ])('%s gives the same columns and rows', async (name, rowCount) => {
    const url = await freshPostgres();
    const tally = await compareTpc(name, url, await plainPostgres(url), rowCount);
    expect(tally.faults).toEqual([]);
    expect(tally.withRows).toBeGreaterThan(corpus(name).length / 3);
  });
});
