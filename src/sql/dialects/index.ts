import type { Dialect } from '../dialect.js';
import { BIGQUERY } from './bigquery/index.js';
import type { DialectSpec } from './dialect-spec.js';
import { DUCKDB } from './duckdb/index.js';
import { MYSQL } from './mysql/index.js';
import { POSTGRES } from './postgres/index.js';
import type { Writes } from './questions/writes.js';
import { SNOWFLAKE } from './snowflake/index.js';
import { SQLITE } from './sqlite/index.js';
import { TRINO } from './trino/index.js';

const SPECS: Record<Dialect, DialectSpec> = {
  duckdb: DUCKDB,
  postgres: POSTGRES,
  sqlite: SQLITE,
  mysql: MYSQL,
  trino: TRINO,
  bigquery: BIGQUERY,
  snowflake: SNOWFLAKE,
};

export const dialectSpec = (dialect: Dialect): DialectSpec => SPECS[dialect];

/** For the dialect of an open database. */
export function writesSpec(dialect: Dialect): Writes {
  const { writes } = SPECS[dialect];
  if (!writes) throw new Error(`No engine writes in the dialect ${dialect}.`);
  return writes;
}
