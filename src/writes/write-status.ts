import type { JsonObject } from '../common/json.js';
import { isTombstone, type Tombstone } from '../docket/row.js';
import type { EntryView } from '../gate/requests.js';
import type { Caller } from '../policy/caller.js';
import {
  acceptedState,
  type DocketEntry,
  type Execution,
  multiPartyOf,
  type Status,
} from '../protocol/entry.js';
import { acceptedCells, readAttachment, type WriteAttachment } from './attachment.js';
import type { WriteContext } from './context.js';
import { mayRead } from './declarations/bound-write.js';
import { whyOutdated } from './declarations/outdated.js';
import { FAILURES, outcomeOf, type WriteFailureCode } from './outcome.js';
import { type ColumnSpec, valuesOf } from './values/column-spec.js';

/** All that an agent learns of its entry: never a card, a previous value or the database's own words. */
export type WriteStatus = {
  readonly entryId: string;
  readonly write: string;
  readonly status: Status;
  readonly execution: Execution | null;
  readonly expiresAt?: string;
  readonly approvals?: { readonly given: number; readonly required: number };
  readonly standingOrder?: string;
  /** The reviewer's words. */
  readonly reason?: string;
  /** The values that a reviewer set, where the agent may read their columns. */
  readonly corrections?: JsonObject;
  /** Corrected too, but in columns that the agent may not read. */
  readonly correctionsWithheld?: readonly string[];
  /** Fields that a reviewer took out of the write. */
  readonly notWritten?: readonly string[];
  /** Fields that the database stored otherwise than it was given them, where the agent may read them. */
  readonly alteredByDatabase?: readonly string[];
  /** It waits, but an edit of the contract means that it cannot be approved. */
  readonly outdated?: true;
  /** A created row's key. */
  readonly key?: JsonObject;
  readonly failure?: { readonly code: WriteFailureCode; readonly message: string };
  /** The entry that a reviewer filed in place of this expired one. */
  readonly resubmittedAs?: string;
};

function correctionsOf(
  entry: DocketEntry,
  attachment: WriteAttachment,
  isReadable: (column: ColumnSpec) => boolean,
): Partial<WriteStatus> {
  const cells = acceptedCells(entry, attachment);
  const byReviewer = acceptedState(entry)
    .fields.filter(({ provenance }) => provenance.current.binding?.kind === 'reviewer-act')
    .map(({ name }) => name);
  const corrected = cells.filter(({ column }) => byReviewer.includes(column.name));
  const readable = corrected.filter(({ column }) => isReadable(column));
  const withheld = corrected.filter((cell) => !readable.includes(cell)).map(({ column }) => column.name);
  const notWritten = attachment.fields
    .map(({ name }) => name)
    .filter((name) => !cells.some(({ column }) => column.name === name));
  return {
    ...(readable.length > 0 && { corrections: valuesOf(readable) }),
    ...(withheld.length > 0 && { correctionsWithheld: withheld }),
    ...(notWritten.length > 0 && { notWritten }),
  };
}

export function statusForAgent(
  { reader, terms }: WriteContext,
  found: EntryView | Tombstone,
  caller: Caller,
): WriteStatus {
  const { entryId, toolName: write, status, execution } = isTombstone(found) ? found : found.entry;
  const attachment = isTombstone(found) ? null : readAttachment(found.attachment);
  const resubmittedAs = isTombstone(found) ? found.supersededBy : found.entry.lineage.supersededBy;
  const state = { entryId, write, status, execution, ...(resubmittedAs && { resubmittedAs }) };
  if (isTombstone(found) || !attachment) return state;

  const { entry } = found;
  const { table, keyColumns } = attachment;
  const access = reader.cachedAccess(caller);
  const isReadable = ({ stored }: ColumnSpec): boolean => mayRead(access, table, stored);
  const outcome = outcomeOf(found);
  const altered = attachment.fields
    .filter((column) => isReadable(column) && outcome?.altered?.some(({ field }) => field === column.name))
    .map(({ name }) => name);
  const declared = terms.find(({ name }) => name === write);
  const multiParty = multiPartyOf(entry);
  const given = entry.approvals?.filter(({ decision }) => decision === 'approve').length ?? 0;
  const attestor = entry.attestation?.by;
  return {
    ...state,
    ...(status === 'pending' && { expiresAt: entry.expiresAt }),
    ...(status === 'pending' && whyOutdated(entry, attachment, declared) && { outdated: true }),
    ...(altered.length > 0 && { alteredByDatabase: altered }),
    ...(multiParty && { approvals: { given, required: multiParty.required } }),
    ...(attestor?.kind === 'standing-order' && { standingOrder: attestor.policyId }),
    ...(entry.decision?.reason && { reason: entry.decision.reason }),
    ...correctionsOf(entry, attachment, isReadable),
    ...(outcome?.key && keyColumns.every(isReadable) && { key: outcome.key }),
    ...(outcome &&
      outcome.code !== 'applied' && { failure: { code: outcome.code, message: FAILURES[outcome.code] } }),
  };
}
