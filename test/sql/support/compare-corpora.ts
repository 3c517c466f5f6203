// Runs each query of a corpus as it was written and as the guard prints it, on the same made-up rows.
import { isDeepStrictEqual } from 'node:util';
import type { Guard } from '../../../src/guard/guard.js';
import type { CheckedQuery } from '../../../src/guard/verdict.js';
import type { Catalog } from '../../../src/sql/catalog.js';
import { allowed } from '../../guard/support/guards.js';
import { ANONYMOUS } from '../../support/caller.js';
import { corpus, sharedText } from './corpora.js';
import { madeUpRows, type TableShape } from './made-up-rows.js';
import { guardedDatabase } from './open-contract.js';
import { type PlainEngine, plainSqlite } from './plain-engines.js';

export interface Comparison {
  /** The contract's `access`. */
  readonly accessFor?: (catalog: Catalog) => object;
  /** The same query with no ties in its order, for a second try where a change of plan may break them otherwise. */
  readonly withoutTies?: (sql: string, width: number) => string;
  readonly onAllowed?: (query: CheckedQuery) => void;
}

class Tally {
  readonly faults: string[] = [];
  compared = 0;
  withRows = 0;

  constructor(private readonly comparison: Comparison) {}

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
    const { query } = verdict;
    const { withoutTies, onAllowed } = this.comparison;
    onAllowed?.(query);
    const printed = await strict.run(query.sql).catch((error) => error.message);
    if (isDeepStrictEqual(printed, original)) return;
    if (withoutTies && isDeepStrictEqual(printed.columns, original.columns)) {
      const ordered = withoutTies(sql, original.columns.length);
      const again = await strict.run(allowed(guard.check(ordered, ANONYMOUS)).sql);
      if (isDeepStrictEqual(again, await lenient.run(ordered))) return;
    }
    this.faults.push(`${id} differs: ${query.sql}`);
  }
}

const shapesOf = (tables: Catalog['tables']): TableShape[] =>
  tables.map(({ name, columns }) => ({
    name,
    columns: columns.map((column) => ({ name: column.name, type: column.type.name })),
  }));

export async function compareTpc(
  name: string,
  url: string,
  engine: PlainEngine,
  rowCount: number,
  comparison: Comparison = {},
) {
  const schema = sharedText('corpora', 'schemas', `${name}.sql`);
  const queries = corpus(name);
  await engine.exec(schema);
  const { guard, catalog, close } = await guardedDatabase(
    url,
    url.startsWith('duckdb') ? schema : undefined,
    ['*'],
    comparison.accessFor,
  );
  await close();
  const tally = new Tally(comparison);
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

export async function compareSpider(name: string, comparison: Comparison = {}) {
  const schemas: Record<string, Record<string, Record<string, string>>> = JSON.parse(
    sharedText('corpora', 'schemas', `${name}.json`),
  );
  const tally = new Tally(comparison);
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
    const { guard, close } = await guardedDatabase('sqlite::memory:', ddl, ['*'], comparison.accessFor);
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

  return tally;
}
