// The rows that a write's values name must be among the proposer's. One that is hidden reads as one that is missing.

import { UnfitValue } from '../../codecs/codec.js';
import type { Access } from '../../policy/access.js';
import type { TableName } from '../../sql/catalog.js';
import { writesSpec } from '../../sql/dialects/index.js';
import type { BoundStep, Reference, Referent } from '../declarations/bound-write.js';
import { type Cell, identityOf, specOf } from '../values/column-spec.js';
import { withoutCurrency } from '../values/money.js';
import { carryOver } from '../values/normalise.js';
import { quoteTable } from './given.js';
import type { NewRows } from './new-rows.js';
import { type Alike, cellsAfter, columnsNamed, inputsOf, type RowChange } from './row-change.js';
import { findEach, type Target } from './rows.js';

/** Where the caller sees every row, only a missing one is left, which is the database's to refuse. */
export function mayHide(access: Access, { referents }: Reference): boolean {
  return referents.map(({ table }) => access.policyOf(table)).some(({ closure, rows }) => closure ?? rows);
}

/** The cells of a change that decide which row the reference names. */
export const cellsBehind = (change: RowChange, { columns }: Reference): Cell[] =>
  columnsNamed(change.table, columns).flatMap((column) => inputsOf(change, column));

/** The references that the change writes, less those that may name any row. `exempt` columns may too. */
export function referencesToCheck(
  { references, fields }: BoundStep,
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
  /** The rows that the set itself adds, whose own place among the proposer's rows is checked apart. */
  readonly added?: NewRows;
  /** Keeps the named rows from moving until the transaction ends, where the writing role may lock them. */
  readonly holds?: boolean;
}

/** For each change: whether the row that the reference will name is visible, or it names none. Null if that cannot be known yet. */
export async function nameVisibleRows(
  target: Target,
  { access, added, holds }: Lookup,
  changes: Alike,
  reference: Reference,
): Promise<(boolean | null)[]> {
  const named = await cellsAfter(target, changes, reference.columns);
  const answers = named.map((values) => values?.some(({ value }) => value === null) ?? null);
  for (const referent of reference.referents) {
    const { table } = referent;
    const policy = access.policyOf(table);
    if (policy.closure) continue;
    const keys = named.map((values, index) =>
      values && !answers[index] ? keyIn(target, referent, values) : null,
    );
    const wanted = new Map(
      keys.flatMap((key) => (key && !added?.has(table, key) ? [[identityOf(key), key]] : [])),
    );
    const identities = [...wanted.keys()].sort();
    const where = identities.map((identity) => wanted.get(identity) as Cell[]);
    const lock = holds && where.length > 0 && (await mayLock(target, table)) ? 'shared' : undefined;
    const found = await findEach(target, { table, columns: [], where, lock, limit: 1 }, policy);
    const missing = new Set(identities.filter((_, index) => found[index]?.length === 0));
    for (const [index, key] of keys.entries())
      if (key && !missing.has(identityOf(key))) answers[index] = true;
  }
  return answers;
}
