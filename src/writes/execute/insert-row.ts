import { writesSpec } from '../../sql/dialects/index.js';
import { WriteFailure } from '../outcome.js';
import { columnsNamed, withNulls } from '../target/row-change.js';
import { cellsOf, type Target } from '../target/rows.js';
import { insert } from '../target/statements.js';
import { type Cell, type ColumnSpec, cellStoredIn, specOf } from '../values/column-spec.js';
import type { Plan } from './plan.js';

export interface Inserted {
  /** Null if the table has no key, or MySQL generated one that is not AUTO_INCREMENT. */
  readonly key: readonly Cell[] | null;
  /** What the engine tells of the row without a key. */
  readonly cells: readonly Cell[];
}

export function expectOneRow(changed: number): void {
  if (changed !== 1) throw new WriteFailure('not-one-row', `It matched ${changed}.`);
}

function keyFromId(
  keyColumns: readonly ColumnSpec[],
  cells: readonly Cell[],
  insertId: string | undefined,
): Cell[] {
  const given = keyColumns.map(({ stored }) => cellStoredIn(cells, stored)?.value ?? null);
  // MySQL reads 0 in an AUTO_INCREMENT column as "generate one".
  const takesId = Number(insertId) > 0 && given.filter((value) => !value).length === 1;
  const values = given.map((value, index) =>
    !value && takesId && keyColumns[index]?.type.family === 'integer' ? (insertId ?? null) : value,
  );
  return cellsOf(keyColumns, values);
}

/** `watched` names the columns whose values are wanted, should the row turn out to have no key. */
export async function insertRow(
  target: Target,
  { attachment: { keyColumns }, write: { table }, cells }: Plan,
  watched: readonly string[],
): Promise<Inserted> {
  const { dialect } = target;
  const others = columnsNamed(table, [...new Set(watched)]).map((column) => specOf(column, dialect));
  const returning = writesSpec(dialect).hasReturning ? [...keyColumns, ...others] : [];
  const { changed, rows, insertId } = await target.execute(...insert(dialect, table, cells, returning));
  expectOneRow(changed);
  const returned = rows[0] && cellsOf(returning, rows[0]);
  const key = returned?.slice(0, keyColumns.length) ?? keyFromId(keyColumns, cells, insertId);
  return {
    key: key.length === 0 || key.some(({ value }) => value === null) ? null : key,
    cells: returned ?? withNulls(target, table, cells, watched),
  };
}
