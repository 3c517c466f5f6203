import type { Json } from '../../common/json.js';
import type {
  StatementResult,
  TransactionOptions,
  WriteEngine,
  WriteTransaction,
} from '../../engines/engine.js';
import type { TablePolicy } from '../../policy/table-policy.js';
import type { Dialect } from '../../sql/dialect.js';
import { writesSpec } from '../../sql/dialects/index.js';
import type { Cell, ColumnSpec } from '../values/column-spec.js';
import { storedValue } from '../values/normalise.js';
import { batchesOf, type Statement } from './given.js';
import { conditionOf, type RowTest, type Selection, select } from './statements.js';

/** One open transaction on the target database. */
export interface Target extends WriteTransaction {
  readonly dialect: Dialect;
}

export function inTarget<Result>(
  writer: WriteEngine,
  work: (target: Target) => Promise<Result>,
  options?: TransactionOptions,
): Promise<Result> {
  return writer.transaction(
    (transaction) =>
      work({ dialect: writer.dialect, execute: (...statement) => transaction.execute(...statement) }),
    options,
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

export type RawRow = readonly Json[];

export interface Search extends Selection {
  /** Each names rows by the same columns. Rows are locked in this order. */
  readonly where: readonly (readonly Cell[])[];
}

/** For each `where`, the rows that match it and pass the test, as the engine gave them. */
export async function findPassing(target: Target, search: Search, test?: RowTest): Promise<RawRow[][]> {
  const found = search.where.map((): RawRow[] => []);
  const batches = batchesOf(search.where).map(async (given) => {
    const statement = select(target.dialect, search, given, test);
    const rows = test ? await askPolicy(target, statement) : (await target.execute(...statement)).rows;
    for (const row of rows) found[given.first + Number(row.at(-1)) - 1]?.push(row);
  });
  await Promise.all(batches);
  return found;
}

/** For each `where`, the rows that match it and, unless `policy` is null, that it shows. */
export async function findEach(
  target: Target,
  search: Search,
  policy: TablePolicy | null,
): Promise<RawRow[][]> {
  const { dialect } = target;
  if (policy?.closure) return search.where.map(() => []);
  if (!policy?.rows) return findPassing(target, search);
  // The lock comes first, and alone. A query that waited for it would judge the row by other tables as they
  // were before the wait, and on MySQL would lock their rows too.
  const { lock, ...unlocked } = search;
  const [, rows] = await Promise.all([
    lock && writesSpec(dialect).rowLocks && findPassing(target, { ...search, columns: [] }),
    findPassing(target, unlocked, { alias: policy.alias, condition: conditionOf(policy, dialect) }),
  ]);
  return rows;
}

/** The same for one `where`, in normal forms. */
export async function findRows(
  target: Target,
  { where, ...selection }: Selection & { readonly where: readonly Cell[] },
  policy: TablePolicy | null,
): Promise<Cell[][]> {
  const [rows = []] = await findEach(target, { ...selection, where: [where] }, policy);
  return rows.map((row) => cellsOf(selection.columns, row));
}
