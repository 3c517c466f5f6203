// Checks, by reading alone, where a proposal would put its row. What cannot be known yet is left to the executor.
import type { TableName } from '../../sql/catalog.js';
import { isObscured, type Reference, sameTable } from '../declarations/bound-write.js';
import { cellsBehind, nameVisibleRows, referencesToCheck } from '../target/named-rows.js';
import type { NewRows } from '../target/new-rows.js';
import {
  type Alike,
  columnsNamed,
  inputsOf,
  meetPolicy,
  type RowChange,
  withNulls,
} from '../target/row-change.js';
import type { Target } from '../target/rows.js';
import { cellStoredIn } from '../values/column-spec.js';
import { brokenList } from '../values/listed-values.js';
import { showBriefly } from '../values/show-value.js';
import type { Refuse } from './draft.js';
import type { Scope } from './scope.js';

/** What the rest of the set does. */
export interface Surroundings {
  readonly added: NewRows;
  /** The tables that its steps change, this one's included. */
  readonly tables: readonly TableName[];
}

/** An answer would let the agent try guesses at values that it may not read, with no one to see. */
const wouldTestGuess = ({ access }: Scope, { referents }: Reference): boolean =>
  referents.some(({ table, columns }) => columns.some((column) => isObscured(access, table, column)));

/** The policy's condition may compare a proposed value with one that the agent may not read. */
function readsObscuredValue(scope: Scope, change: RowChange): boolean {
  const { step, access, policy } = scope;
  const ruled = policy.rows?.columns ?? [];
  const isKept = (name: string): boolean => change.key.length > 0 && !cellStoredIn(change.cells ?? [], name);
  return (
    ruled.some((name) => isKept(name) && isObscured(access, step.table, name)) ||
    step.references.some(
      (reference) =>
        wouldTestGuess(scope, reference) &&
        cellsBehind(change, reference).length > 0 &&
        reference.columns.some((name) => ruled.includes(name)),
    )
  );
}

async function checkReference(
  target: Target,
  { access }: Scope,
  changes: Alike,
  reference: Reference,
  added: NewRows,
  refuse: Refuse,
): Promise<void> {
  const fields = cellsBehind(changes[0], reference).map(({ column }) => column.name);
  const isClosed = reference.referents.every(({ table }) => access.policyOf(table).closure);
  const remedy = isClosed
    ? ' The contract gives you no rows of the table that it refers to, so the field would need "any_row: true".'
    : '';
  const message = `No row was found for this ${fields.join(' and ')}.${remedy}`;
  const answers = await nameVisibleRows(target, { access, added }, changes, reference);
  for (const [index, change] of changes.entries())
    if (answers[index] === false) refuse(change, 'reference-not-found', message, fields[0], { fields });
}

async function checkVisibility(
  target: Target,
  scope: Scope,
  given: Alike,
  written: readonly TableName[],
  refuse: Refuse,
): Promise<void> {
  const { step, access, policy, listed } = scope;
  const [{ table, key, unknown = [] }] = given;
  // Any other column that a new row leaves out may be a trigger's to fill.
  const expected = key.length === 0 ? [...step.fields, ...listed].map(({ column }) => column.stored) : [];
  const changes = given.map((change) => ({
    ...change,
    cells: withNulls(target, table, change.cells ?? [], expected),
  }));
  // A condition that looks in a table which the set changes must wait for the change.
  const mustWait = policy.rows?.tables.some((read) => written.some((each) => sameTable(read, each)));
  const answers =
    mustWait || readsObscuredValue(scope, given[0])
      ? null
      : await meetPolicy(target, changes as unknown as Alike, policy);
  for (const [index, change] of changes.entries()) {
    const broken = brokenList(
      listed,
      change.cells.filter(({ column }) => !unknown.includes(column.stored)),
    );
    if (answers?.[index] ?? !broken) continue;
    const [only = null, another] = broken?.values ?? [];
    const named = broken && !isObscured(access, table, broken.column.stored) ? broken : undefined;
    const why = named
      ? `: ${named.column.name} must be ${showBriefly(another === undefined ? only : named.values)}`
      : '';
    refuse(change, 'outside-row-rules', `The row would be outside your rows${why}.`, named?.column.name);
  }
}

export async function checkWouldBeRows(
  target: Target,
  scope: Scope,
  changes: Alike,
  { added, tables }: Surroundings,
  refuse: Refuse,
): Promise<void> {
  const { step, access, policy } = scope;
  const [change] = changes;
  // A row that names a hidden one is often outside the proposer's rows for that very reason.
  const refused = new Set<number>();
  const refuseOnce: Refuse = (row, ...fault) => {
    if (!refused.has(row.number)) refuse(row, ...fault);
  };
  const refuseReference: Refuse = (row, ...fault) => {
    refused.add(row.number);
    refuse(row, ...fault);
  };
  for (const reference of referencesToCheck(step, access, change))
    if (!wouldTestGuess(scope, reference))
      await checkReference(target, scope, changes, reference, added, refuseReference);
  const ruled = columnsNamed(step.table, policy.rows?.columns ?? []);
  const mayMove =
    change.key.length === 0
      ? policy.rows !== null
      : ruled.some((column) => inputsOf(change, column).length > 0);
  if (mayMove && !step.declaration.may_leave)
    await checkVisibility(target, scope, changes, tables, refuseOnce);
}
