// A call that finds its entry is told that it ran only while the database still bears that out.
import { isTombstone, type Tombstone } from '../../docket/row.js';
import type { EntryView } from '../../gate/requests.js';
import type { Caller } from '../../policy/caller.js';
import type { TypeFamily } from '../../sql/catalog.js';
import { readAttachment } from '../attachment.js';
import type { WriteContext } from '../context.js';
import type { BoundWrite } from '../declarations/bound-write.js';
import { cellsLeftBy, outcomeOf } from '../outcome.js';
import { actAs, findRows, inTarget } from '../target/rows.js';
import { type Cell, cellsFrom } from '../values/column-spec.js';
import { sameValue } from '../values/normalise.js';
import { WriteRefusal } from '../write-refusal.js';
import type { GivenCells } from './arguments.js';

type Found = EntryView | Tombstone;

/** An engine's `=` cannot be trusted to find these. */
const UNMATCHABLE: readonly TypeFamily[] = ['json', 'float', 'other'];
const MOST_LOOKALIKES = 100;

async function lastResubmission({ gate }: WriteContext, found: Found, tenantId: string): Promise<Found> {
  for (let latest = found; ; ) {
    const nextId = isTombstone(latest) ? latest.supersededBy : latest.entry.lineage.supersededBy;
    const next = nextId ? await gate.find(nextId, { tenantId }) : null;
    if (!next) return latest;
    latest = next;
  }
}

/** Of a tombstone, only the call itself tells what was written. */
function leftBy(found: Found, given: GivenCells): GivenCells {
  const attachment = isTombstone(found) ? null : readAttachment(found.attachment);
  if (isTombstone(found) || !attachment) return given;
  const created = outcomeOf(found)?.key;
  return {
    key: created ? cellsFrom(attachment.keyColumns, created) : attachment.key,
    values: cellsLeftBy(found, attachment),
  };
}

async function isAsLeft(
  { writer, reader }: WriteContext,
  { table, declaration }: BoundWrite,
  caller: Caller,
  { key, values }: GivenCells,
): Promise<boolean> {
  const isMatchable = ({ column, value }: Cell): boolean =>
    value !== null && !UNMATCHABLE.includes(column.type.family);
  const where = key.length > 0 ? key : values.filter(isMatchable);
  const policy = reader.cachedAccess(caller).policyOf(table);
  const isStillThere = ({ column }: Cell): boolean =>
    table.columns.some(({ name }) => name === column.stored);
  if (where.length === 0 || policy.closure || ![...key, ...values].every(isStillThere)) return false;
  const columns = values.map(({ column }) => column);
  const rows = await inTarget(writer, async (target) => {
    await actAs(target, caller.principal);
    return findRows(target, { table, columns, where, limit: MOST_LOOKALIKES }, policy);
  });
  if (declaration.operation === 'delete') return rows.length === 0;
  return rows.some((row) => values.every(({ value }, index) => sameValue(value, row[index]?.value ?? null)));
}

/** Throws if the entry ran, and the row is no longer as it left it. One that the caller cannot see counts as gone. */
export async function refuseIfOvertaken(
  context: WriteContext,
  write: BoundWrite,
  caller: Caller,
  given: GivenCells,
  earlier: Found,
): Promise<void> {
  const found = await lastResubmission(context, earlier, caller.tenant);
  const { entryId, execution, decidedAt } = isTombstone(found) ? found : found.entry;
  if (execution !== 'executed') return;
  const left = leftBy(found, given);
  const access = context.reader.cachedAccess(caller);
  // Two answers would let the caller test a value that it may not read.
  const isHidden = left.values.some(
    ({ column: { stored } }) => access.isMasked(write.table, stored) || access.isBlocked(write.table, stored),
  );
  if (!isHidden && (await isAsLeft(context, write, caller, left))) return;
  const since = isHidden ? 'and you may not read whether the row is still' : 'but the row is no longer';
  const ranAt = (isTombstone(found) ? null : outcomeOf(found)?.at) ?? decidedAt;
  throw new WriteRefusal(
    'blocked',
    'sent-before',
    `Nothing new was filed. This same call ran as entry ${entryId} at ${ranAt}, ${since} as that left it. To file it anew, send a new request_id.`,
    { entryId, ranAt },
  );
}
