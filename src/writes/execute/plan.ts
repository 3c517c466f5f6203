import { UnfitValue } from '../../codecs/codec.js';
import { durationMs } from '../../contract/duration.js';
import type { Access } from '../../policy/access.js';
import { type Caller, CallerError, callerOf } from '../../policy/caller.js';
import type { TablePolicy } from '../../policy/table-policy.js';
import type { DocketEntry } from '../../protocol/entry.js';
import type { Catalog } from '../../sql/catalog.js';
import { ruleOf, type WriteAttachment } from '../attachment.js';
import type { WriteContext } from '../context.js';
import { bindWrite } from '../declarations/bind-write.js';
import { type BoundStep, type BoundWrite, policyFor } from '../declarations/bound-write.js';
import { whyOutdated } from '../declarations/outdated.js';
import { termsOf } from '../declarations/terms.js';
import { WriteFailure } from '../outcome.js';
import { whyNotCovered } from '../propose/standing-orders.js';
import { loadSteps } from '../rows/accepted.js';
import { isFilledLater, type Step } from '../rows/row.js';
import { type Routines, readRoutines } from '../target/routines.js';
import { type Bounds, breachOf } from '../values/bounds.js';
import { type Cell, type ColumnSpec, specOf } from '../values/column-spec.js';
import { tryNormalise } from '../values/normalise.js';

export interface PlannedStep extends Step {
  readonly step: BoundStep;
  readonly policy: TablePolicy;
}

/** An approved write, ready for its transaction. */
export interface Plan {
  readonly attachment: WriteAttachment;
  readonly catalog: Catalog;
  /** The proposer's, under the contract in force. */
  readonly access: Access;
  readonly steps: readonly PlannedStep[];
}

/** An entry with all that must be fetched before it can be planned. */
export interface Loaded {
  readonly entry: DocketEntry;
  readonly attachment: WriteAttachment;
  readonly steps: readonly Step[];
  readonly routines: Routines | undefined;
}

/** As the contract has them now. */
export const boundsOf = ({ fields }: BoundStep, { stored }: ColumnSpec): Bounds | undefined =>
  fields.find(({ column }) => column.stored === stored)?.rule.bounds;

/** Neither the column nor its bounds have changed since its values were checked. */
export function isAsFiled({ step, filed }: PlannedStep, column: ColumnSpec): boolean {
  const { name, dialect, currency } = column;
  const stored = step.table.columns.find((each) => each.name === column.stored);
  const live = [stored && specOf(stored, dialect, name, currency), boundsOf(step, column)];
  return JSON.stringify(live) === JSON.stringify([column, ruleOf(filed, name).bounds]);
}

/** A column may have been narrowed since the proposal, and would now round or cut a value. So may its bounds. */
function checkFit(planned: PlannedStep, isUndo: boolean): void {
  const { step, filed, rows } = planned;
  for (const column of filed.fields) {
    const { name } = column;
    const cells = (): Cell[] =>
      rows.flatMap((row) => row.cells.find((cell) => cell.column.name === name) ?? []);
    const stored = step.table.columns.find((each) => each.name === column.stored);
    if (!stored && cells().length > 0) throw new WriteFailure('schema-changed', `${name} is gone.`);
    const rule = ruleOf(filed, name);
    if (!stored || rule.relative || isFilledLater(filed, name)) continue;
    const live = specOf(stored, column.dialect, name, column.currency);
    if (filed.many && isAsFiled(planned, column)) continue;
    for (const { value } of cells()) {
      const normal = tryNormalise(value, live);
      if (normal instanceof UnfitValue)
        throw new WriteFailure('schema-changed', `${name} ${normal.message}.`);
      // What an undo restores was never held to the bounds.
      const breach = isUndo ? null : breachOf(value, column, boundsOf(step, column));
      if (breach) throw new WriteFailure('out-of-bounds', `${name} ${breach}.`);
    }
  }
}

/** Whoever the entry's policy is that of, as it was when it proposed. Throws a `WriteFailure`. */
export function storedCaller(
  { contract }: WriteContext,
  { tenantId: tenant }: DocketEntry,
  { principal, roles, attributes }: WriteAttachment,
): Caller {
  try {
    return callerOf(contract, { principal, tenant, roles, attributes });
  } catch (error) {
    throw error instanceof CallerError ? new WriteFailure('proposer-unfit', error.message) : error;
  }
}

/** It needs nothing of the database, so that it ends the retries of any fault. Throws a `WriteFailure`. */
export function checkAge(
  { contract, clock }: WriteContext,
  { toolName, decidedAt, filedAt }: DocketEntry,
): void {
  const within = contract.writes.find(({ name }) => name === toolName)?.execute_within;
  if (!within) throw new WriteFailure('declaration-gone');
  if (clock.now().getTime() - Date.parse(decidedAt ?? filedAt) > durationMs(within))
    throw new WriteFailure('approval-too-old', `It was good for ${within}.`);
}

function checkStandingOrder({ entry, steps }: Loaded, write: BoundWrite): void {
  const by = entry.attestation?.by;
  if (by?.kind !== 'standing-order') return;
  const order = write.declaration.standing_orders.find(({ id }) => id === by.policyId);
  if (!order || whyNotCovered(order, steps) !== null)
    throw new WriteFailure('declaration-changed', `Standing Order ${by.policyId} no longer covers it.`);
}

/** Throws a `WriteFailure` if the entry's rows are damaged. */
export async function load(
  { contract, gate, writer }: WriteContext,
  entry: DocketEntry,
  attachment: WriteAttachment,
): Promise<Loaded> {
  const declared = contract.writes.filter(({ name }) => name === entry.toolName);
  const [steps, routines] = await Promise.all([
    loadSteps(gate, entry, attachment),
    readRoutines(writer, declared),
  ]);
  return { entry, attachment, steps, routines };
}

/** Makes every check that needs no row. Throws a `WriteFailure`. */
export function planWrite(context: WriteContext, loaded: Loaded, catalog: Catalog): Plan {
  const { contract, reader } = context;
  const { entry, attachment } = loaded;
  const declaration = contract.writes.find(({ name }) => name === entry.toolName);
  if (!declaration) throw new WriteFailure('declaration-gone');
  const { write, faults } = bindWrite(contract, declaration, catalog, loaded.routines);
  if (!write) throw new WriteFailure('schema-changed', faults.join(' '));
  const outdated = whyOutdated(entry, attachment, termsOf(write, contract));
  if (outdated) throw outdated;

  checkStandingOrder(loaded, write);
  const access = reader.cachedAccess(storedCaller(context, entry, attachment));
  const steps = loaded.steps.map(({ filed, rows }): PlannedStep => {
    const step = write.steps.find((each) => each.declaration.name === filed.name) as BoundStep;
    const planned = { filed, rows, step, policy: policyFor(access, step) };
    checkFit(planned, attachment.undoes !== null);
    if (planned.policy.closure) throw new WriteFailure('outside-row-rules', planned.policy.closure.cause);
    return planned;
  });
  return { attachment, catalog, access, steps };
}
