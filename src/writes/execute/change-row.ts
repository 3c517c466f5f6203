import type { Access } from '../../policy/access.js';
import { fullName } from '../../sql/catalog.js';
import type { SourceReading } from '../attachment.js';
import type { Reference } from '../declarations/bound-write.js';
import { APPLIED, type ChangedValue, type Outcome, WriteFailure, type WriteFailureCode } from '../outcome.js';
import { cascadesOf, covers } from '../side-effects.js';
import { reachesHiddenRows, reachOf } from '../target/cascades.js';
import { namesVisibleRow, referencesToCheck } from '../target/named-rows.js';
import { meetsPolicy, type RowChange } from '../target/row-change.js';
import { findRows, type Target } from '../target/rows.js';
import { remove, update } from '../target/statements.js';
import { type Cell, type ColumnSpec, cellStoredIn, valuesOf } from '../values/column-spec.js';
import { sameValue } from '../values/normalise.js';
import { showBriefly } from '../values/show-value.js';
import { expectOneRow, insertRow } from './insert-row.js';
import type { Plan } from './plan.js';

const NO_KEY =
  'The new row has no key to be read back by, so it cannot be checked. Give the table a primary key, or have the write set every column that its policy reads.';

const KEYS_UNKNOWN =
  'The writing role cannot list the foreign keys that refer to the table. "countersign ledger" prints the grants.';

/** Of the expected cells, those that `found` has with another value. */
function differences(expected: readonly Cell[], found: readonly Cell[]): ChangedValue[] {
  return expected.flatMap(({ column, value }) => {
    const now = cellStoredIn(found, column.stored);
    return !now || sameValue(value, now.value)
      ? []
      : [{ field: column.name, expected: value, found: now.value }];
  });
}

function refuseChanges(code: WriteFailureCode, expected: readonly Cell[], found: readonly Cell[]): void {
  const changes = differences(expected, found);
  const sentences = changes.map(
    (each) => `${each.field} was ${showBriefly(each.expected)} and is now ${showBriefly(each.found)}.`,
  );
  if (changes.length > 0) throw new WriteFailure(code, sentences.join(' '), changes);
}

/** A trigger can store another value than the one that it is given. */
function appliedAs(given: readonly Cell[], stored: readonly Cell[]): Outcome {
  const altered = differences(given, stored);
  if (altered.length === 0) return APPLIED;
  const each = altered.map(
    ({ field, expected, found }) => `${field} is ${showBriefly(found)}, not ${showBriefly(expected)}`,
  );
  return {
    ...APPLIED,
    message: `The write was applied, but the database altered it: ${each.join('; ')}.`,
    altered,
  };
}

async function checkSource(
  target: Target,
  access: Access,
  { table, found, match }: SourceReading,
): Promise<void> {
  const rows = await findRows(
    target,
    { table, columns: [found.column], where: match },
    access.policyOf(table),
  );
  const [row, another] = rows;
  if (!row || another)
    throw new WriteFailure('source-changed', `${fullName(table)} now has ${rows.length} matching rows.`);
  const name = `${fullName(table)}.${found.column.stored}`;
  refuseChanges('source-changed', [{ ...found, column: { ...found.column, name } }], row);
}

async function lockRow(target: Target, plan: Plan, change: RowChange): Promise<void> {
  const { attachment, catalog, access, policy, expected } = plan;
  const columns = expected.map(({ column }) => column);
  const selection = { table: change.table, columns, where: change.key, lock: 'exclusive' } as const;
  // The lock is asked for first, so no row can come to depend on this one after the look.
  const [[row], reach] = await Promise.all([
    findRows(target, selection, attachment.mayBeHidden.before ? null : policy),
    reachOf(target, catalog, change),
  ]);
  if (!row)
    throw new WriteFailure('row-missing', "It was deleted, or is no longer among the proposer's rows.");
  refuseChanges('row-changed', expected, row);
  const shown = plan.write.declaration.cascade ? attachment.cascades : [];
  const found = cascadesOf(reach);
  if (!covers(shown, found))
    throw new WriteFailure(
      'would-cascade',
      found === 'any'
        ? KEYS_UNKNOWN
        : `They are, or may be, in ${[...new Set(found.map(({ table }) => table))].join(', ')}.`,
    );
  if (await reachesHiddenRows(target, catalog, change, reach, access))
    throw new WriteFailure(
      'outside-row-rules',
      "A foreign key would carry the change to someone else's rows.",
    );
}

/** Returns the references that must wait for a value which the database has yet to choose. */
async function checkReferences(
  target: Target,
  { access }: Plan,
  change: RowChange,
  references: readonly Reference[],
): Promise<Reference[]> {
  const waiting: Reference[] = [];
  for (const reference of references) {
    const isVisible = await namesVisibleRow(target, { access, change, holds: true }, reference);
    if (isVisible === null) waiting.push(reference);
    else if (!isVisible) {
      const tables = reference.referents.map(({ table }) => fullName(table)).join(' or ');
      const why = `The proposer sees no row of ${tables} for this ${reference.columns.join(' and ')}.`;
      throw new WriteFailure('broken-reference', why);
    }
  }
  return waiting;
}

/** A default, a trigger or a generated column may have moved the row out of bounds. Returns its `columns`. */
async function checkChangedRow(
  target: Target,
  plan: Plan,
  changed: RowChange,
  waiting: readonly Reference[],
  columns: readonly ColumnSpec[],
): Promise<readonly Cell[]> {
  const policy = plan.attachment.mayBeHidden.after ? null : plan.policy;
  if ((await checkReferences(target, plan, changed, waiting)).length > 0)
    throw new WriteFailure('broken-reference', NO_KEY);
  if (changed.key.length === 0) {
    const isVisible = !policy || (await meetsPolicy(target, changed, policy));
    if (!isVisible) throw new WriteFailure('outside-row-rules', isVisible === null ? NO_KEY : '');
    return [];
  }
  if (!policy?.rows && columns.length === 0) return [];
  const [row] = await findRows(target, { table: changed.table, columns, where: changed.key }, policy);
  if (!row) throw new WriteFailure('outside-row-rules');
  return row;
}

/** The outcome holds the new row, since an undo must know all of it. */
async function createRow(target: Target, plan: Plan, waiting: readonly Reference[]): Promise<Outcome> {
  const watched = [...(plan.policy.rows?.columns ?? []), ...waiting.flatMap(({ columns }) => columns)];
  const { key, cells } = await insertRow(target, plan, watched);
  const changed = { table: plan.write.table, key: key ?? [], cells: key ? [] : cells };
  const row = await checkChangedRow(target, plan, changed, waiting, plan.attachment.rowColumns);
  return key
    ? { ...appliedAs(plan.cells, [...key, ...row]), key: valuesOf(key), row: valuesOf(row) }
    : APPLIED;
}

/** Changes one row, or throws. The caller holds the transaction. */
export async function changeRow(target: Target, plan: Plan): Promise<Outcome> {
  const { attachment, write, access, cells } = plan;
  const { operation, key, sources, undoes, namingHiddenRows } = attachment;
  const { table } = write;
  const change = { table, key, cells: operation === 'delete' ? null : cells };
  if (operation !== 'create') await lockRow(target, plan, change);
  for (const source of sources) await checkSource(target, access, source);
  // Before the change, which could itself make the named row visible.
  const references = referencesToCheck(write, access, change, undoes === null ? [] : namingHiddenRows);
  const waiting = await checkReferences(target, plan, change, references);
  if (operation === 'create') return createRow(target, plan, waiting);
  const statement =
    operation === 'delete'
      ? remove(target.dialect, table, key)
      : update(target.dialect, table, cells, key, plan.expected);
  expectOneRow((await target.execute(...statement)).changed);
  if (operation === 'delete') return APPLIED;
  const columns = cells.map(({ column }) => column);
  return appliedAs(cells, await checkChangedRow(target, plan, { ...change, cells: [] }, waiting, columns));
}
