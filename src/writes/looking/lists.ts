// Rows of values as a table in a query that is put together from parts. They travel as parameters, never as SQL.
import type { Json } from '../../common/json.js';
import type { Dialect } from '../../sql/dialect.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { parameterOf } from '../target/given.js';
import { ROW_SOURCES } from '../target/row-sources.js';
import type { ColumnSpec } from '../values/column-spec.js';

/** Neither SQL nor a parameter can hold it, so it sets one apart from the other until the query is whole. */
const FENCE = '\0';

export function withPlaces(query: string, place: (position: number) => string): [string, string[]] {
  const parameters: string[] = [];
  const parts = query
    .split(FENCE)
    .map((part, index) => (index % 2 === 0 ? part : place(parameters.push(part))));
  return [parts.join(''), parameters];
}

/** `value` is SQL. It comes to compare as the column does. */
export function typed(value: string, { dialect, type }: ColumnSpec): string {
  return (
    writesSpec(dialect).typedValue(value, type) ?? (type.family === 'float' ? `(${value} + 0e0)` : value)
  );
}

export const flagColumn = (dialect: Dialect): ColumnSpec => ({
  name: 'flag',
  stored: 'flag',
  dialect,
  type: { family: 'integer', name: 'INTEGER' },
  nullable: true,
  computed: false,
  currency: null,
});

/** A subquery of `n`, each row's place from 0, and of its values as `v0`, `v1`…. */
export function listed(
  dialect: Dialect,
  columns: readonly ColumnSpec[],
  rows: readonly (readonly Json[])[],
): string {
  const { table, position, value } = ROW_SOURCES[dialect];
  const given = (columns.length > 0 ? columns : [flagColumn(dialect)]).map((column, index) => ({
    type: column.type,
    values: rows.map((row) => parameterOf({ column, value: row[index] ?? null })),
  }));
  const items = columns.map((column, index) => `${typed(value(index, column.type), column)} AS v${index}`);
  return `(SELECT ${[`${position} - 1 AS n`, ...items].join(', ')} FROM ${table(given, (text) => FENCE + text + FENCE)})`;
}
