import type { Json, JsonObject } from '../../common/json.js';
import type { ReadResult } from '../../engines/engine.js';
import type { CheckedQuery } from '../../guard/verdict.js';
import { fullName } from '../../sql/catalog.js';
import type { RowFormat } from './read-context.js';

export function resultJson({ columns, rows, cutBy }: ReadResult, rowFormat: RowFormat): JsonObject {
  const names = columns.map(({ name }) => name);
  return {
    columns: names,
    column_types: columns.map(({ type }) => type),
    rows: rowFormat === 'compact' ? rows : records(names, rows),
    row_count: rows.length,
    ...(cutBy !== null && { truncated: true, note: cutNote(cutBy, rows.length) }),
  };
}

/** Only the first `count` rows, for a reply that has no room for all. */
export function firstRowsJson(
  result: ReadResult,
  count: number,
  rowFormat: RowFormat,
  advice?: string,
): JsonObject {
  const total = `${result.cutBy === null ? '' : 'more than '}${result.rows.length}`;
  const remedy =
    count === 0
      ? 'Select fewer columns, or read a long value in parts with substr.'
      : `Aggregate, filter or select fewer columns. For the next rows, give run_query an ORDER BY, a LIMIT and an OFFSET ${count} rows further on.`;
  const cause =
    count === 0 ? `Not even the first of ${total} rows fits` : `Only the first ${count} of ${total} rows fit`;
  const note = `${cause} in a reply. ${advice ?? remedy}`;
  return {
    ...resultJson({ ...result, rows: result.rows.slice(0, count) }, rowFormat),
    truncated: true,
    note,
  };
}

/** An engine may cut a long name, or change its case. */
export function withColumnNames(result: ReadResult, named: readonly { readonly name: string }[]): ReadResult {
  return {
    ...result,
    columns: result.columns.map((column, index) => ({ ...column, name: named[index]?.name ?? column.name })),
  };
}

/** The tables that a policy cut, so that an agent can say why a count is not the whole table's. */
export function filteredJson({ filtered }: Pick<CheckedQuery, 'filtered'>): JsonObject {
  return filtered.length > 0 ? { filtered: filtered.map(fullName) } : {};
}

export function cutNote(cutBy: 'rows' | 'bytes', shown: number): string {
  return cutBy === 'rows'
    ? `The result was cut at ${shown} rows, and the query has more. Aggregate, filter or page it.`
    : `The result was cut after ${shown} rows, at the limit on its size. Select fewer or shorter columns.`;
}

function records(names: readonly string[], rows: ReadResult['rows']): Json {
  // Two columns can share a name, and a record must lose neither.
  const taken = new Set<string>();
  const keys = names.map((name) => {
    let key = name;
    for (let copy = 2; taken.has(key) || (key !== name && names.includes(key)); copy++)
      key = `${name}_${copy}`;
    taken.add(key);
    return key;
  });
  return rows.map((row) => Object.fromEntries(keys.map((key, index) => [key, row[index] ?? null])));
}
