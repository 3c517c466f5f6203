import type { Dialect } from '../../../sql/dialect.js';
import type { Target } from '../rows.js';
import { MYSQL_QUERIES } from './mysql.js';
import { POSTGRES_QUERIES } from './postgres.js';
import type { Ask, SchemaQueries } from './schema-queries.js';
import { SQLITE_QUERIES } from './sqlite.js';

/** For an engine with no triggers, and no foreign key that cascades. */
const NOTHING_SET_OFF: SchemaQueries = {
  privilege: null,
  keysTo: async () => [],
  triggersOn: async () => [],
};

export const SCHEMA_QUERIES: Readonly<Record<Dialect, SchemaQueries>> = {
  postgres: POSTGRES_QUERIES,
  mysql: MYSQL_QUERIES,
  sqlite: SQLITE_QUERIES,
  duckdb: NOTHING_SET_OFF,
  trino: NOTHING_SET_OFF,
  bigquery: NOTHING_SET_OFF,
  snowflake: NOTHING_SET_OFF,
};

export const askIn =
  (target: Target): Ask =>
  async (sql) =>
    (await target.execute(sql, [], { keepPlan: true })).rows;
