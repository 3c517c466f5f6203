import type { Catalog, CatalogTable } from '../../../sql/catalog.js';
import type { Dialect } from '../../../sql/dialect.js';
import type { Looker } from '../../looking/looker.js';
import { duckdbRules } from './duckdb.js';
import { mysqlRules } from './mysql.js';
import { postgresRules } from './postgres.js';
import { sqliteRules } from './sqlite.js';
import { NO_RULES, type ReadRules, type TableRules } from './table-rules.js';

const READ_RULES: Readonly<Record<Dialect, ReadRules | null>> = {
  postgres: postgresRules,
  mysql: mysqlRules,
  sqlite: sqliteRules,
  duckdb: duckdbRules,
  trino: null,
  bigquery: null,
  snowflake: null,
};

/** A changed schema gives new tables, but MySQL's catalog does not change with its checks. */
const KEPT_FOR_MS = 60_000;

const known = new WeakMap<CatalogTable, { readonly rules: TableRules; readonly at: number }>();

export function forgetRules(table: CatalogTable): void {
  known.delete(table);
}

/** They are asked of the database itself, since the catalog shows only what the reading role may see. */
export async function rulesOf(
  looker: Looker,
  catalog: Catalog,
  table: CatalogTable,
  now: Date,
): Promise<TableRules> {
  const kept = known.get(table);
  if (kept && Math.abs(now.getTime() - kept.at) < KEPT_FOR_MS) return kept.rules;
  const found = await looker.inTarget(async (target) =>
    READ_RULES[catalog.dialect]?.(async (sql) => (await target.execute(sql)).rows, table, catalog),
  );
  const rules = found ?? NO_RULES;
  known.set(table, { rules, at: now.getTime() });
  return rules;
}
