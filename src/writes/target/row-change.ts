// What a row will hold once a write has changed it, as far as that can be known without trying.

import { groupsOf } from '../../common/collections.js';
import { isComputedFrom } from '../../policy/computed-columns.js';
import type { TablePolicy } from '../../policy/table-policy.js';
import type { CatalogColumn, CatalogTable } from '../../sql/catalog.js';
import { shapeOf } from '../rows/row.js';
import { type Cell, cellStoredIn, specOf } from '../values/column-spec.js';
import { batchesOf } from './given.js';
import { askPolicy, cellsOf, findEach, type Target } from './rows.js';
import { selectWouldBe } from './statements.js';

export interface RowChange {
  /** Its place in its step. */
  readonly number: number;
  readonly table: CatalogTable;
  /** Empty for a new row. */
  readonly key: readonly Cell[];
  /** What is set. Null for a delete. */
  readonly cells: readonly Cell[] | null;
  /** Those of its cells, as stored, whose values only the executor will know. */
  readonly unknown?: readonly string[];
}

/** Changes to one table that set the same columns, so that what is asked of one can be asked of all at once. */
export type Alike = readonly [RowChange, ...RowChange[]];

export const alike = (changes: readonly RowChange[]): Alike[] =>
  groupsOf(changes, ({ cells }) => shapeOf(cells)) as unknown as Alike[];

export const columnsNamed = ({ columns }: CatalogTable, names: readonly string[]): CatalogColumn[] =>
  names.flatMap((name) => columns.find((column) => column.name === name) ?? []);

/** The cells that decide a column: its own, or those that the database computes it from. */
export function inputsOf({ table, cells }: RowChange, column: CatalogColumn): Cell[] {
  const inputs = new Set([column]);
  for (const input of inputs)
    for (const other of table.columns) if (isComputedFrom(input, other.name)) inputs.add(other);
  return [...inputs].flatMap(({ name }) => cellStoredIn(cells ?? [], name) ?? []);
}

/** The columns as set or as kept. Null if the database has yet to choose one of them. */
function partition(
  change: RowChange,
  names: readonly string[],
): { set: string[]; kept: CatalogColumn[] } | null {
  const set: string[] = [];
  const kept: CatalogColumn[] = [];
  for (const column of columnsNamed(change.table, names)) {
    if (change.unknown?.includes(column.name)) return null;
    if (cellStoredIn(change.cells ?? [], column.name)) set.push(column.name);
    else if (change.key.length > 0 && inputsOf(change, column).length === 0) kept.push(column);
    else return null;
  }
  return { set, kept };
}

const picked = (cells: readonly Cell[], names: readonly string[]): Cell[] =>
  names.flatMap((name) => cellStoredIn(cells, name) ?? []);

/** For each change, in the order of `names`. Null if one cannot be known, or the row is gone. */
export async function cellsAfter(
  target: Target,
  changes: Alike,
  names: readonly string[],
): Promise<(Cell[] | null)[]> {
  const parts = partition(changes[0], names);
  if (!parts) return changes.map(() => null);
  const columns = parts.kept.map((column) => specOf(column, target.dialect));
  const search = { table: changes[0].table, columns, where: changes.map(({ key }) => key) };
  const found = columns.length === 0 ? null : await findEach(target, search, null);
  return changes.map(({ cells }, index) => {
    const kept = found ? found[index]?.[0] : [];
    return kept ? picked([...(cells ?? []), ...cellsOf(columns, kept)], names) : null;
  });
}

/** Whether the policy's condition holds for rows of these values. Null if that cannot be known. */
export async function meetPolicy(
  target: Target,
  changes: Alike,
  policy: TablePolicy,
): Promise<boolean[] | null> {
  if (!policy.rows) return changes.map(() => true);
  const [first] = changes;
  const parts = partition(first, policy.rows.columns);
  if (!parts) return null;
  const kept = parts.kept.map(({ name }) => name);
  const keyLength = kept.length > 0 ? first.key.length : 0;
  const rows = changes.map(({ key, cells }) => [
    ...key.slice(0, keyLength),
    ...picked(cells ?? [], parts.set),
  ]);
  // A condition that reads nothing of the row has one answer for all.
  const isConstant = rows[0]?.length === 0;
  const meets = changes.map(() => false);
  for (const given of batchesOf(isConstant ? [[]] : rows)) {
    const statement = selectWouldBe(target.dialect, { table: first.table, keyLength, kept }, given, policy);
    if (!statement) return null;
    for (const [position] of await askPolicy(target, statement))
      meets[given.first + Number(position) - 1] = true;
  }
  return isConstant ? meets.fill(meets[0] === true) : meets;
}

/** `cells`, and a NULL for each of the named columns that a new row neither sets nor has a default for. */
export function withNulls(
  { dialect }: Target,
  table: CatalogTable,
  cells: readonly Cell[],
  names: readonly string[],
): Cell[] {
  const nulls = columnsNamed(table, [...new Set(names)])
    .filter(({ name, hasDefault, generated }) => !hasDefault && !generated && !cellStoredIn(cells, name))
    .map((column) => ({ column: specOf(column, dialect), value: null }));
  return [...cells, ...nulls];
}
