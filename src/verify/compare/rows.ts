import type { Json } from '../../common/json.js';
import { ExactNumber } from '../../common/yaml/exact-number.js';
import { isNotFinite, numberIn } from '../../tools/scalar.js';
import { type ExpectedCell, type ExpectedRows, isKeyCell } from '../corpus/example.js';
import { keySpelling, keyText } from './keys.js';
import { compareNumbers, mismatchText, type Tolerance } from './tolerance.js';

type Row = readonly Json[];

export interface ActualRows {
  readonly columns: readonly string[];
  readonly rows: readonly Row[];
}

interface Column {
  readonly name: string;
  readonly position: number;
  /** Null for a column of values. */
  readonly spell: ((cell: Json) => string) | null;
}

const DIFFERENCES_SUMMARISED = 3;

/** Every way in which a result differs from the certified rows. Throws if the two cannot be compared. */
export function rowDifferences(
  expected: ExpectedRows,
  { columns: names, rows }: ActualRows,
  ordered: boolean,
  tolerance: Tolerance,
): string[] {
  const [first = []] = expected;
  const width = [names, ...rows].find(({ length }) => length !== first.length)?.length;
  if (width !== undefined)
    throw new Error(`The result has ${width} columns, and the certified rows have ${first.length}.`);
  const columns = first.map((cell, position) => ({
    name: names[position] ?? '',
    position,
    spell: isKeyCell(cell) ? keySpelling(rows.map((row) => row[position] ?? null)) : null,
  }));
  return (ordered ? byPosition : byKey)(expected, rows, columns, tolerance);
}

function byPosition(
  expected: ExpectedRows,
  rows: readonly Row[],
  columns: readonly Column[],
  tolerance: Tolerance,
): string[] {
  const count =
    expected.length === rows.length ? [] : [`expected ${expected.length} rows, got ${rows.length}`];
  const cells = expected.flatMap((certified, index) => {
    const row = rows[index];
    return row ? cellDifferences(`row ${index + 1}`, certified, row, columns, tolerance) : [];
  });
  return [...count, ...cells];
}

function byKey(
  expected: ExpectedRows,
  rows: readonly Row[],
  columns: readonly Column[],
  tolerance: Tolerance,
): string[] {
  const certified = groupsOf(expected, columns, 'The certified rows have');
  const actual = groupsOf(rows, columns, 'The result has');
  const values = columns.filter(({ spell }) => !spell);
  const absent = (from: typeof certified | typeof actual, other: Map<string, unknown>): string[] =>
    [...from].flatMap(([key, { name }]) => (other.has(key) ? [] : name));
  return [
    ...[...certified].flatMap(([key, { name, row }]) => {
      const paired = actual.get(key);
      return paired ? cellDifferences(name, row, paired.row, values, tolerance) : [];
    }),
    ...absent(certified, actual).map((name) => `missing group ${name}`),
    ...absent(actual, certified).map((name) => `unexpected group ${name}`),
  ];
}

function groupsOf<R extends readonly (Json | ExpectedCell)[]>(
  rows: readonly R[],
  columns: readonly Column[],
  subject: string,
): Map<string, { name: string; row: R }> {
  const groups = new Map<string, { name: string; row: R }>();
  for (const row of rows) {
    const parts = columns.flatMap(({ position, spell }) => spell?.(row[position] as Json) ?? []);
    const name = parts.length > 1 ? `(${parts.join(', ')})` : parts.join();
    const key = JSON.stringify(parts);
    if (groups.has(key))
      throw new Error(`${subject} the group ${name} twice. Add a key column, or set "ordered: true".`);
    groups.set(key, { name, row });
  }
  return groups;
}

function cellDifferences(
  place: string,
  certified: readonly ExpectedCell[],
  row: Row,
  columns: readonly Column[],
  tolerance: Tolerance,
): string[] {
  return columns.flatMap((column) => {
    const { position, name } = column;
    const difference = cellDifference(certified[position] ?? null, row[position] ?? null, column, tolerance);
    return difference === null ? [] : `${place}: ${difference} in column ${name}`;
  });
}

function cellDifference(
  expected: ExpectedCell,
  cell: Json,
  { name, spell }: Column,
  tolerance: Tolerance,
): string | null {
  if (spell && !(expected instanceof ExactNumber))
    return spell(expected) === spell(cell) ? null : `expected ${spell(expected)}, got ${spell(cell)}`;
  const actual = numberIn(cell);
  if (!actual && cell !== null && !isNotFinite(cell))
    throw new Error(
      `Column ${name} holds ${keyText(cell).slice(0, 80)}, which is not a number. To certify a key, put it in quotes.`,
    );
  if (!actual || !(expected instanceof ExactNumber))
    return cell === null && expected === null
      ? null
      : `expected ${expected ?? 'NULL'}, got ${actual ?? cell ?? 'NULL'}`;
  const deviation = compareNumbers(actual, expected, tolerance);
  return deviation.matches ? null : mismatchText(actual, expected, deviation);
}

export function summariseDifferences(
  expected: number,
  actual: number,
  differences: readonly string[],
): string {
  const more = differences.length - DIFFERENCES_SUMMARISED;
  const first = differences.slice(0, DIFFERENCES_SUMMARISED).join('; ');
  return `${expected} certified, ${actual} returned: ${first}${more > 0 ? ` (and ${more} more)` : ''}`;
}
