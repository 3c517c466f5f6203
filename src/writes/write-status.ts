import { isTombstone, type Tombstone } from '../docket/row.js';
import type { EntryView } from '../gate/requests.js';
import type { Caller } from '../policy/caller.js';
import { type Execution, multiPartyOf, type Status } from '../protocol/entry.js';
import { readAttachment } from './attachment.js';
import type { WriteContext } from './context.js';
import { whyOutdated } from './declarations/outdated.js';
import { FAILURES, outcomeOf, type WriteFailureCode } from './outcome.js';
import { type RowsStatus, rowsStatus } from './rows-status.js';

/** All that an agent learns of its entry: never a card, a previous value or the database's own words. */
export type WriteStatus = RowsStatus & {
  readonly entryId: string;
  readonly write: string;
  readonly status: Status;
  readonly execution: Execution | null;
  readonly expiresAt?: string;
  readonly approvals?: { readonly given: number; readonly required: number };
  readonly standingOrder?: string;
  /** The reviewer's words. */
  readonly reason?: string;
  /** It waits, but an edit of the contract means that it cannot be approved. */
  readonly outdated?: true;
  readonly failure?: { readonly code: WriteFailureCode; readonly message: string };
  /** The entry that a reviewer filed in place of this expired one. */
  readonly resubmittedAs?: string;
};

export async function statusForAgent(
  { reader, terms, gate }: WriteContext,
  found: EntryView | Tombstone,
  caller: Caller,
): Promise<WriteStatus> {
  const { entryId, toolName: write, status, execution } = isTombstone(found) ? found : found.entry;
  const attachment = isTombstone(found) ? null : readAttachment(found.attachment);
  const resubmittedAs = isTombstone(found) ? found.supersededBy : found.entry.lineage.supersededBy;
  const state = { entryId, write, status, execution, ...(resubmittedAs && { resubmittedAs }) };
  if (isTombstone(found) || !attachment) return state;

  const { entry } = found;
  const outcome = outcomeOf(found);
  const declared = terms.find(({ name }) => name === write);
  const multiParty = multiPartyOf(entry);
  const given = entry.approvals?.filter(({ decision }) => decision === 'approve').length ?? 0;
  const attestor = entry.attestation?.by;
  return {
    ...state,
    ...(status === 'pending' && { expiresAt: entry.expiresAt }),
    ...(status === 'pending' && whyOutdated(entry, attachment, declared) && { outdated: true }),
    ...(multiParty && { approvals: { given, required: multiParty.required } }),
    ...(attestor?.kind === 'standing-order' && { standingOrder: attestor.policyId }),
    ...(entry.decision?.reason && { reason: entry.decision.reason }),
    ...(await rowsStatus(gate, found, attachment, reader.cachedAccess(caller))),
    ...(outcome &&
      outcome.code !== 'applied' && { failure: { code: outcome.code, message: FAILURES[outcome.code] } }),
  };
}
