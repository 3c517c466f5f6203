// Tells whether the schema has changed, at a cost that does not grow with the number of tables.
//
// PostgreSQL analyses a prepared statement afresh once any relation that it names has changed, and a `regclass`
// constant names one without locking it. The literal 'now' is read during that analysis. So a statement that names
// every relation gives one time over and over, until there is DDL on any of them.
import type { Statement } from './link.js';

export const RELATIONS = `SELECT c.oid FROM pg_catalog.pg_class c
  WHERE c.oid >= 16384 AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relpersistence <> 't'`;

const stampOf = (source: string): string =>
  `(SELECT count(*) || ':' || coalesce(sum(xmin::text::int8), 0) FROM pg_catalog.${source})`;

/** What changes no known relation: a new one, a function, a cast, a domain's check, a role's memberships. */
const THE_REST: Statement = {
  text: `SELECT (SELECT oid FROM pg_catalog.pg_class WHERE relpersistence <> 't' ORDER BY oid DESC LIMIT 1),
    ${stampOf('pg_proc WHERE oid >= 16384')}, ${stampOf('pg_cast WHERE oid >= 16384')},
    ${stampOf('pg_constraint WHERE contypid >= 16384')}, ${stampOf('pg_auth_members')}`,
  keepPlan: true,
};

/** Their answers stay the same on one connection until the schema changes. `ids` are those of `RELATIONS`. */
export function tripwireOver(ids: readonly unknown[]): readonly [Statement, Statement] {
  const names = ids.map((id) => `'${Number(id)}'::pg_catalog.regclass`);
  // It has no subquery, which would have the server walk the whole statement for each run.
  const text = `SELECT 'now'::pg_catalog.timestamptz WHERE true OR ARRAY[${names}]::pg_catalog.regclass[] IS NULL`;
  return [{ text, keepPlan: true }, THE_REST];
}
