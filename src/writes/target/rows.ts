import type { Json } from '../../common/json.js';
import type { WriteEngine, WriteTransaction } from '../../engines/engine.js';
import type { Dialect } from '../../sql/dialect.js';
import { writesSpec } from '../../sql/dialects/index.js';
import type { Cell, ColumnSpec } from '../values/column-spec.js';
import { storedValue } from '../values/normalise.js';
import { admits, type RowRule } from './row-rules.js';
import { type Selection, select } from './statements.js';

/** One open transaction on the target database. */
export interface Target extends WriteTransaction {
  readonly dialect: Dialect;
}

export function inTarget<Result>(
  writer: WriteEngine,
  work: (target: Target) => Promise<Result>,
): Promise<Result> {
  return writer.transaction((transaction) =>
    work({ dialect: writer.dialect, execute: (...statement) => transaction.execute(...statement) }),
  );
}

export const ACT_AS = "SELECT pg_catalog.set_config('countersign.principal', $1, true)";

/** Lets PostgreSQL's row-level security see whose write this is, as it does for a read. */
export async function actAs(target: Target, principal: string | null): Promise<void> {
  if (writesSpec(target.dialect).hasRowSecurity) await target.execute(ACT_AS, [principal ?? '']);
}

export function cellsOf(columns: readonly ColumnSpec[], row: readonly Json[]): Cell[] {
  return columns.map((column, index) => ({ column, value: storedValue(row[index] ?? null, column) }));
}

/** The rows that match and lie within `rules`. The rules are compared here, so no collation widens them. */
export async function findRows(
  target: Target,
  selection: Selection,
  rules: readonly RowRule[],
): Promise<Cell[][]> {
  const ruled = rules.map(({ column }) => column);
  const columns = [...ruled, ...selection.columns];
  const { rows } = await target.execute(...select(target.dialect, { ...selection, columns }));
  return rows
    .map((row) => cellsOf(columns, row))
    .filter((cells) => rules.every((rule, index) => cells[index] && admits(rule, cells[index])))
    .map((cells) => cells.slice(ruled.length));
}
