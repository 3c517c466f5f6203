// The tables of a query that never ran, or whose record is from a release that listed none.
import { bind } from '../sql/bind/bind.js';
import { createSchema } from '../sql/bind/schema.js';
import type { Dialect } from '../sql/dialect.js';
import { parse } from '../sql/syntax/parse.js';
import { SqlSyntaxError } from '../sql/syntax/syntax-error.js';

/** As the text spells them, without its CTEs. Null if it is no query in this dialect. */
export function namedTables(sql: string, dialect: Dialect): string[] | null {
  try {
    const { scans } = bind(parse(sql, dialect), createSchema(dialect, null, []), () => []);
    return [...new Set(scans.map(({ ref }) => ref.name.map(({ name }) => name).join('.')))];
  } catch (error) {
    if (error instanceof SqlSyntaxError) return null;
    throw error;
  }
}
