// The rows that a write's values name must be among the proposer's. One that is hidden reads as one that is missing.

import { UnfitValue } from '../../codecs/codec.js';
import type { Access } from '../../policy/access.js';
import type { TableName } from '../../sql/catalog.js';
import { writesSpec } from '../../sql/dialects/index.js';
import type { BoundWrite, Reference, Referent } from '../declarations/bound-write.js';
import { type Cell, cellStoredIn, specOf } from '../values/column-spec.js';
import { withoutCurrency } from '../values/money.js';
import { carryOver, sameValue } from '../values/normalise.js';
import { cellsAfter, columnsNamed, inputsOf, type RowChange } from './row-change.js';
import { findRows, type Target } from './rows.js';
import { quoteTable } from './statements.js';

/** Where the caller sees every row, only a missing one is left, which is the database's to refuse. */
export function mayHide(access: Access, { referents }: Reference): boolean {
  return referents.map(({ table }) => access.policyOf(table)).some(({ closure, rows }) => closure ?? rows);
}

/** The cells of a change that decide which row the reference names. */
export const cellsBehind = (change: RowChange, { columns }: Reference): Cell[] =>
  columnsNamed(change.table, columns).flatMap((column) => inputsOf(change, column));

/** The references that the change writes, less those that may name any row. `exempt` columns may too. */
export function referencesToCheck(
  { references, fields }: BoundWrite,
  access: Access,
  change: RowChange,
  exempt: readonly string[] = [],
): Reference[] {
  return references.filter((reference) => {
    const written = cellsBehind(change, reference).map(({ column }) => column.stored);
    const checked = written.filter((name) => !exempt.includes(name));
    const declared = fields.filter(({ column }) => checked.includes(column.stored));
    if (checked.length === 0 || !mayHide(access, reference)) return false;
    if (declared.length > 0) return declared.some((field) => !field.any_row);
    // The gateway set it, as with `tenant_id`, so it has no `any_row`. The contract need not open `tenants` for that.
    return !reference.referents.every(({ table }) => access.policyOf(table).closure?.uncovered);
  });
}

/** The values as the referent's columns would hold them. Null if they could not. */
function keyIn({ dialect }: Target, { table, columns }: Referent, values: readonly Cell[]): Cell[] | null {
  const key: Cell[] = [];
  for (const [index, stored] of columnsNamed(table, columns).entries()) {
    const cell = values[index];
    if (!cell) return null;
    const column = specOf(stored, dialect);
    const plain = withoutCurrency(cell.value, cell.column);
    const value = column.type.family === 'other' ? plain : carryOver(plain, column);
    if (value instanceof UnfitValue) return null;
    key.push({ column, value });
  }
  return key.length === columns.length ? key : null;
}

async function mayLock(target: Target, table: TableName): Promise<boolean> {
  if (!writesSpec(target.dialect).lockNeedsUpdatePrivilege) return true;
  const { rows } = await target.execute(
    "SELECT 1 WHERE pg_catalog.has_any_column_privilege($1::text, 'UPDATE')",
    [quoteTable(table, target.dialect)],
  );
  return rows.length > 0;
}

export interface Lookup {
  readonly access: Access;
  readonly change: RowChange;
  /** Keeps the named row from moving until the transaction ends, where the writing role may lock it. */
  readonly holds?: boolean;
}

/** Whether the row that the reference will name is visible, or it names none. Null if that cannot be known yet. */
export async function namesVisibleRow(
  target: Target,
  { access, change, holds }: Lookup,
  reference: Reference,
): Promise<boolean | null> {
  const values = await cellsAfter(target, change, reference.columns);
  if (!values) return null;
  if (values.some(({ value }) => value === null)) return true;
  for (const referent of reference.referents) {
    const { table } = referent;
    const where = keyIn(target, referent, values);
    const policy = access.policyOf(table);
    if (!where || policy.closure) continue;
    if (table === change.table && isOwnKey(change, where)) return true;
    const lock = holds && (await mayLock(target, table)) ? 'shared' : undefined;
    const rows = await findRows(target, { table, columns: [], where, lock, limit: 1 }, policy);
    if (rows.length > 0) return true;
  }
  return false;
}

/** A new row may name itself. */
const isOwnKey = ({ key, cells }: RowChange, where: readonly Cell[]): boolean =>
  key.length === 0 &&
  where.every(({ column, value }) =>
    sameValue(value, cellStoredIn(cells ?? [], column.stored)?.value ?? null),
  );
