import type { Json } from '../../common/json.js';
import type { StatementResult, WriteEngine, WriteTransaction } from '../../engines/engine.js';
import type { TablePolicy } from '../../policy/table-policy.js';
import type { Dialect } from '../../sql/dialect.js';
import { writesSpec } from '../../sql/dialects/index.js';
import type { Cell, ColumnSpec } from '../values/column-spec.js';
import { storedValue } from '../values/normalise.js';
import { type Selection, type Statement, select } from './statements.js';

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

/** Runs a query that holds part of a policy, in the time zone in which a read would run it. */
export async function askPolicy(target: Target, statement: Statement): Promise<StatementResult['rows']> {
  const { zoneSwitch } = writesSpec(target.dialect);
  const [, { rows }] = await Promise.all([
    zoneSwitch && target.execute(zoneSwitch.toUtc),
    target.execute(...statement),
    zoneSwitch && target.execute(zoneSwitch.back),
  ]);
  return rows;
}

export function cellsOf(columns: readonly ColumnSpec[], row: readonly Json[]): Cell[] {
  return columns.map((column, index) => ({ column, value: storedValue(row[index] ?? null, column) }));
}

/** The rows that match and, unless `policy` is null, that it shows. */
export async function findRows(
  target: Target,
  selection: Selection,
  policy: TablePolicy | null,
): Promise<Cell[][]> {
  const { dialect } = target;
  const toCells = (rows: StatementResult['rows']): Cell[][] =>
    rows.map((row) => cellsOf(selection.columns, row));
  if (policy?.closure) return [];
  if (!policy?.rows) return toCells((await target.execute(...select(dialect, selection))).rows);
  // The lock comes first, and alone. A query that waited for it would judge the row by other tables as they
  // were before the wait, and on MySQL would lock their rows too.
  const { lock, ...unlocked } = selection;
  const [, rows] = await Promise.all([
    lock && writesSpec(dialect).rowLocks && target.execute(...select(dialect, { ...selection, columns: [] })),
    askPolicy(target, select(dialect, unlocked, policy)),
  ]);
  return toCells(rows);
}
