// Checks, by reading alone, where a proposal would put its row. What cannot be known yet is left to the executor.
import type { WriteEngine } from '../../engines/engine.js';
import { isObscured, type Reference } from '../declarations/bound-write.js';
import { cellsBehind, namesVisibleRow, referencesToCheck } from '../target/named-rows.js';
import { columnsNamed, inputsOf, type RowChange, withNulls, wouldBeVisible } from '../target/row-change.js';
import { actAs, inTarget, type Target } from '../target/rows.js';
import { type Cell, cellStoredIn } from '../values/column-spec.js';
import { brokenList } from '../values/listed-values.js';
import { showBriefly } from '../values/show-value.js';
import { WriteRefusal } from '../write-refusal.js';
import type { Scope } from './scope.js';

/** An answer would let the agent try guesses at values that it may not read, with no one to see. */
const wouldTestGuess = ({ access }: Scope, { referents }: Reference): boolean =>
  referents.some(({ table, columns }) => columns.some((column) => isObscured(access, table, column)));

/** The policy's condition may compare a proposed value with one that the agent may not read. */
function readsObscuredValue(scope: Scope, change: RowChange): boolean {
  const { write, access, policy } = scope;
  const ruled = policy.rows?.columns ?? [];
  const isKept = (name: string): boolean => change.key.length > 0 && !cellStoredIn(change.cells ?? [], name);
  return (
    ruled.some((name) => isKept(name) && isObscured(access, write.table, name)) ||
    write.references.some(
      (reference) =>
        wouldTestGuess(scope, reference) &&
        cellsBehind(change, reference).length > 0 &&
        reference.columns.some((name) => ruled.includes(name)),
    )
  );
}

function missingReference({ access }: Scope, change: RowChange, reference: Reference): WriteRefusal {
  const fields = cellsBehind(change, reference).map(({ column }) => column.name);
  const isClosed = reference.referents.every(({ table }) => access.policyOf(table).closure);
  const remedy = isClosed
    ? ' The contract gives you no rows of the table that it refers to, so the field would need "any_row: true".'
    : '';
  const message = `No row was found for this ${fields.join(' and ')}.${remedy}`;
  return new WriteRefusal('blocked', 'reference-not-found', message, { fields });
}

async function checkVisibility(target: Target, scope: Scope, change: RowChange): Promise<void> {
  const { write, access, policy, listed } = scope;
  const { table, key } = change;
  // Any other column that a new row leaves out may be a trigger's to fill.
  const expected = [...write.fields, ...listed].map(({ column }) => column.stored);
  const cells = withNulls(target, table, change.cells ?? [], key.length === 0 ? expected : []);
  const broken = brokenList(listed, cells);
  const isVisible = readsObscuredValue(scope, change)
    ? null
    : await wouldBeVisible(target, { ...change, cells }, policy);
  if (isVisible ?? !broken) return;
  const [only = null, another] = broken?.values ?? [];
  const why =
    broken && !isObscured(access, table, broken.column.stored)
      ? `: ${broken.column.name} must be ${showBriefly(another === undefined ? only : broken.values)}`
      : '';
  throw new WriteRefusal('blocked', 'outside-row-rules', `The row would be outside your rows${why}.`);
}

/** `key` is empty for a new row. */
export async function checkWouldBeRow(
  writer: WriteEngine,
  scope: Scope,
  key: readonly Cell[],
  cells: readonly Cell[],
): Promise<void> {
  const { write, access, policy } = scope;
  const change = { table: write.table, key, cells };
  const references = referencesToCheck(write, access, change).filter((each) => !wouldTestGuess(scope, each));
  const ruled = columnsNamed(write.table, policy.rows?.columns ?? []);
  const mayMove =
    key.length === 0 ? policy.rows !== null : ruled.some((column) => inputsOf(change, column).length > 0);
  const mustStay = mayMove && !write.declaration.may_leave;
  if (references.length === 0 && !mustStay) return;
  await inTarget(writer, async (target) => {
    await actAs(target, access.caller.principal);
    for (const reference of references)
      if ((await namesVisibleRow(target, { access, change }, reference)) === false)
        throw missingReference(scope, change, reference);
    if (mustStay) await checkVisibility(target, scope, change);
  });
}
