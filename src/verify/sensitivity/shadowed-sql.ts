import { nodesIn } from '../../semantic/sql/nodes.js';
import { type Edit, edited, tokensOf } from '../../semantic/sql/tokens.js';
import type { TableName } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { quoteName } from '../../sql/print/quote.js';
import { parse } from '../../sql/syntax/parse.js';
import type { Identifier } from '../../sql/syntax/tree.js';

/**
 * SQL that the guard printed, with `shadow` read wherever `table` was; null if it was not read. The caller's
 * policy is already in the text, so it filters and masks the shadow's rows as it would the table's. Throws if the
 * table is read in a way that a subquery cannot be.
 */
export function shadowedSql(
  printed: string,
  table: TableName,
  shadow: string,
  dialect: Dialect,
): string | null {
  const tokens = tokensOf(printed, dialect);
  // The parser takes no parameters, such as a mask's key, so each is read as a number or a name of the same length.
  const marks = tokens.filter(
    ({ type, text, end }, index) =>
      type === 'symbol' && '$?@'.includes(text) && tokens[index + 1]?.start === end,
  );
  const query = parse(
    edited(
      printed,
      marks.map(({ start, end, text }) => ({ start, end, text: text === '@' ? '_' : '0' })),
    ),
    dialect,
  );
  const ends = new Map(tokens.map(({ start, end }) => [start, end]));
  const isTable = (parts: readonly Identifier[]): boolean =>
    parts.at(-1)?.name === table.name && parts.at(-2)?.name === table.schema;
  const replace = (parts: readonly Identifier[], text: string): Edit => ({
    start: parts[0]?.start ?? 0,
    end: ends.get(parts.at(-1)?.start ?? 0) ?? 0,
    text,
  });
  const name = quoteName(table.name, dialect);
  const scans = nodesIn(query, 'table').filter((scan) => isTable(scan.name));
  if (scans.some(({ only, partitions, hints, sample }) => only || partitions.length > 0 || hints || sample))
    throw new Error(
      'The query reads the table with ONLY, PARTITION, a hint or a sample, which a shadow cannot stand for.',
    );
  if (scans.length === 0) return null;
  const qualifiers = [
    ...nodesIn(query, 'column').map(({ parts }) => parts.slice(0, -1)),
    ...nodesIn(query, 'star').map(({ qualifier }) => qualifier),
  ];
  return edited(printed, [
    ...scans.map((scan) => replace(scan.name, scan.alias ? `(${shadow})` : `(${shadow}) AS ${name}`)),
    ...qualifiers.filter(isTable).map((parts) => replace(parts, name)),
  ]);
}
