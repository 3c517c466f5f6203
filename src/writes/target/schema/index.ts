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

const answers = new WeakMap<Target, Map<string, ReturnType<Ask>>>();

/** Each question is put once in a transaction, however many steps and rows raise it. */
export const askIn =
  (target: Target): Ask =>
  (sql) => {
    const known = answers.get(target) ?? new Map<string, ReturnType<Ask>>();
    const answer = known.get(sql) ?? target.execute(sql, [], { keepPlan: true }).then(({ rows }) => rows);
    answers.set(target, known.set(sql, answer));
    return answer;
  };
