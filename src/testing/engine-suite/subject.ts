import assert from 'node:assert/strict';
import type { Json } from '../../common/json.js';
import type { EngineAdapter } from '../../engines/adapter.js';
import type { ReadOptions, ReadResult } from '../../engines/engine.js';
import { EngineError } from '../../engines/engine-error.js';
import { printedName } from '../../policy/names.js';
import { createSchema } from '../../sql/bind/schema.js';
import type { Catalog, CatalogTable } from '../../sql/catalog.js';

export type Cases = Record<string, (subject: Subject) => Promise<void>>;

export const LIMITS: ReadOptions = { maxRows: 100, maxBytes: 2 ** 20, timeoutMs: 60_000 };

/** It would run for days. */
export const ENDLESS =
  'SELECT sum(CASE WHEN a.n + b.n + c.n > d.n + e.n THEN 1 ELSE 0 END) AS s FROM {numbers} a, {numbers} b, {numbers} c, {numbers} d, {numbers} e';

const catalogs = new WeakMap<EngineAdapter, Catalog>();

/** An engine under test. In its SQL, `{plans}` and `{numbers}` stand for the tables' full names. */
export class Subject {
  private constructor(
    readonly engine: EngineAdapter,
    readonly catalog: Catalog,
  ) {}

  static async of(engine: EngineAdapter): Promise<Subject> {
    const catalog = catalogs.get(engine) ?? (await engine.catalog());
    catalogs.set(engine, catalog);
    return new Subject(engine, catalog);
  }

  table(name: string): CatalogTable {
    const { tables, searchPath } = this.catalog;
    const alike = tables.filter((table) => table.name.toLowerCase() === name);
    const table = alike.find(({ schema }) => searchPath.includes(schema)) ?? alike[0];
    assert.ok(table, `The catalog lists no table ${name}. Run engineSuiteTables first.`);
    return table;
  }

  sql(template: string): string {
    const schema = createSchema(this.engine.dialect, this.catalog, []);
    return template.replace(/\{(\w+)\}/g, (_, name: string) =>
      printedName(schema, this.table(name)).map(schema.spec.printing.quoteName).join('.'),
    );
  }

  read(template: string, limits: Partial<ReadOptions> = {}): Promise<ReadResult> {
    return this.engine.read(this.sql(template), { ...LIMITS, ...limits });
  }

  async value(template: string): Promise<Json | undefined> {
    return (await this.read(template)).rows[0]?.[0];
  }

  /** Of reading it, and of planning it where the engine can. */
  async faults(template: string): Promise<string[]> {
    const read = await faultOf(this.read(template));
    return this.engine.plan ? [read, await faultOf(this.engine.plan(this.sql(template), LIMITS))] : [read];
  }
}

/** `none` if the work succeeds. */
export const faultOf = (work: Promise<unknown>): Promise<string> =>
  work.then(
    () => 'none',
    (error: unknown) => (error instanceof EngineError ? error.fault : `not an EngineError: ${error}`),
  );
