import { UnfitValue } from '../../codecs/codec.js';
import { durationMs } from '../../contract/duration.js';
import type { Access } from '../../policy/access.js';
import { type Caller, CallerError, callerOf } from '../../policy/caller.js';
import type { TablePolicy } from '../../policy/table-policy.js';
import type { DocketEntry } from '../../protocol/entry.js';
import type { Catalog } from '../../sql/catalog.js';
import { acceptedCells, type WriteAttachment } from '../attachment.js';
import type { WriteContext } from '../context.js';
import { bindWrites } from '../declarations/bind-write.js';
import type { BoundWrite } from '../declarations/bound-write.js';
import { isFromRules, whyOutdated } from '../declarations/outdated.js';
import { termsOf } from '../declarations/terms.js';
import { WriteFailure } from '../outcome.js';
import { whyNotCovered } from '../propose/standing-orders.js';
import { type Cell, specOf } from '../values/column-spec.js';
import { tryNormalise } from '../values/normalise.js';

/** An approved write, ready for its transaction. */
export interface Plan {
  readonly attachment: WriteAttachment;
  readonly write: BoundWrite;
  readonly catalog: Catalog;
  /** The proposer's, under the contract in force. */
  readonly access: Access;
  readonly policy: TablePolicy;
  readonly cells: readonly Cell[];
  /** What the reviewer saw in the row. */
  readonly expected: readonly Cell[];
}

/** A column may have been narrowed since the proposal, and would now round or cut the value. */
function checkFit({ table }: BoundWrite, { column, value }: Cell): void {
  const live = table.columns.find(({ name }) => name === column.stored);
  if (!live) throw new WriteFailure('schema-changed', `${column.name} is gone.`);
  const normal = tryNormalise(value, specOf(live, column.dialect, column.name, column.currency));
  if (normal instanceof UnfitValue)
    throw new WriteFailure('schema-changed', `${column.name} ${normal.message}.`);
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

function checkStandingOrder(
  entry: DocketEntry,
  attachment: WriteAttachment,
  write: BoundWrite,
  values: readonly Cell[],
): void {
  const by = entry.attestation?.by;
  if (by?.kind !== 'standing-order') return;
  const order = write.declaration.standing_orders.find(({ id }) => id === by.policyId);
  const fromRules = values.filter(({ column }) => isFromRules(entry, column));
  if (!order || whyNotCovered(order, { attachment, values, fromRules }) !== null)
    throw new WriteFailure('declaration-changed', `Standing Order ${by.policyId} no longer covers it.`);
}

/** Makes every check that needs no row. Throws a `WriteFailure`. */
export function planWrite(
  context: WriteContext,
  entry: DocketEntry,
  attachment: WriteAttachment,
  catalog: Catalog,
): Plan {
  const { contract, reader } = context;
  const binding = bindWrites(contract, catalog).get(entry.toolName);
  if (!binding) throw new WriteFailure('declaration-gone');
  const { write, faults } = binding;
  if (!write) throw new WriteFailure('schema-changed', faults.join(' '));
  const outdated = whyOutdated(entry, attachment, termsOf(write, contract));
  if (outdated) throw outdated;

  const cells = acceptedCells(entry, attachment);
  checkStandingOrder(entry, attachment, write, cells);
  for (const cell of cells) checkFit(write, cell);
  const access = reader.cachedAccess(storedCaller(context, entry, attachment));
  const policy = access.policyOf(write.table);
  if (policy.closure) throw new WriteFailure('outside-row-rules', policy.closure.cause);
  const expected =
    attachment.operation === 'delete'
      ? attachment.row
      : cells.map(({ column, previous }) => ({ column, value: previous }));
  return { attachment, write, catalog, access, policy, cells, expected };
}
