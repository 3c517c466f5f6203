import { type DocketRow, isTombstone, type Tombstone } from '../docket/row.js';
import { type Change, readRow } from '../docket/row-rules.js';
import { cardOf } from '../protocol/card.js';
import { Refusal } from '../protocol/refusal.js';
import { checkProtocolVersion } from '../protocol/version.js';
import { checkName, isEntryId } from './input/values.js';
import type { Awaitable } from './ports.js';
import type { EntryView } from './requests.js';
import type { Call } from './wiring.js';

export function viewOf(row: DocketRow, now: Date): EntryView {
  checkProtocolVersion(row.entry);
  const entry = readRow(row, now);
  return {
    entry,
    card: cardOf(entry, row.notes),
    attachment: row.attachment,
    ...(row.result !== undefined && { result: row.result }),
    labels: row.labels,
    links: row.links,
  };
}

/** What the store holds under this id. It is `'foreign'` only if the store ignored the tenant. */
export async function lookUp(
  { wiring }: Call,
  tenantId: string,
  entryId: string,
): Promise<DocketRow | Tombstone | 'foreign' | null> {
  checkName(tenantId, 'tenantId');
  const found = isEntryId(entryId) ? await wiring.docket.get(tenantId, entryId) : null;
  if (found === null) return null;
  if ((isTombstone(found) ? found : found.entry).tenantId !== tenantId) return 'foreign';
  if (!isTombstone(found)) checkProtocolVersion(found.entry);
  return found;
}

export const isRow = (found: DocketRow | Tombstone | 'foreign' | null): found is DocketRow =>
  found !== null && found !== 'foreign' && !isTombstone(found);

export const entryNotFound = (): Refusal =>
  new Refusal('entry-not-found', 'There is no such entry on the Docket.');

export async function requireRow(call: Call, tenantId: string, entryId: string): Promise<DocketRow> {
  const found = await lookUp(call, tenantId, entryId);
  if (isRow(found)) return found;
  throw entryNotFound();
}

/**
 * Stores the change that `plan` makes of the row, or none if it returns `null`. If someone else changed
 * the row first, it is read and planned again, with `raced` set.
 */
export async function changeRow(
  call: Call,
  row: DocketRow,
  plan: (row: DocketRow, raced: boolean) => Awaitable<Change | null>,
  raced = false,
): Promise<DocketRow> {
  const change = await plan(row, raced);
  if (change === null) return row;
  const changed = await call.wiring.docket.update(row, change);
  if (changed) return changed;
  const current = await requireRow(call, row.entry.tenantId, row.entry.entryId);
  if (current.revision === row.revision)
    throw new Error(
      `The Docket declined a change to entry ${row.entry.entryId}, though nobody else had changed it.`,
    );
  return changeRow(call, current, plan, true);
}
