// What a row will hold once a write has changed it, as far as that can be known without trying.
import { isComputedFrom } from '../../policy/computed-columns.js';
import type { TablePolicy } from '../../policy/table-policy.js';
import type { CatalogColumn, CatalogTable } from '../../sql/catalog.js';
import { sameTable } from '../declarations/bound-write.js';
import { type Cell, cellStoredIn, specOf } from '../values/column-spec.js';
import { askPolicy, findRows, type Target } from './rows.js';
import { selectWouldBe } from './statements.js';

export interface RowChange {
  readonly table: CatalogTable;
  /** Empty for a new row. */
  readonly key: readonly Cell[];
  /** What is set. Null for a delete. */
  readonly cells: readonly Cell[] | null;
}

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
): { set: Cell[]; kept: CatalogColumn[] } | null {
  const set: Cell[] = [];
  const kept: CatalogColumn[] = [];
  for (const column of columnsNamed(change.table, names)) {
    const cell = cellStoredIn(change.cells ?? [], column.name);
    if (cell) set.push(cell);
    else if (change.key.length > 0 && inputsOf(change, column).length === 0) kept.push(column);
    else return null;
  }
  return { set, kept };
}

/** In the order of `names`. Null if one cannot be known, or the row is gone. */
export async function cellsAfter(
  target: Target,
  change: RowChange,
  names: readonly string[],
): Promise<Cell[] | null> {
  const parts = partition(change, names);
  if (!parts) return null;
  const columns = parts.kept.map((column) => specOf(column, target.dialect));
  const selection = { table: change.table, columns, where: change.key };
  const [kept] = columns.length === 0 ? [[]] : await findRows(target, selection, null);
  return kept ? names.flatMap((name) => cellStoredIn([...parts.set, ...kept], name) ?? []) : null;
}

/** Whether the policy's condition holds for a row of these values. Null if that cannot be known. */
export async function meetsPolicy(
  target: Target,
  change: RowChange,
  policy: TablePolicy,
): Promise<boolean | null> {
  if (!policy.rows) return true;
  const parts = partition(change, policy.rows.columns);
  const kept = parts?.kept.map(({ name }) => name) ?? [];
  const statement = parts && selectWouldBe(target.dialect, { ...change, set: parts.set, kept }, policy);
  return statement && (await askPolicy(target, statement)).length > 0;
}

/** The same, before the change is made. A condition that looks the row up in its own table must wait for it. */
export async function wouldBeVisible(
  target: Target,
  change: RowChange,
  policy: TablePolicy,
): Promise<boolean | null> {
  if (policy.rows?.tables.some((read) => sameTable(read, change.table))) return null;
  return meetsPolicy(target, change, policy);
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
