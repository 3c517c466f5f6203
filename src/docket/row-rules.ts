import type { Json } from '../common/json.js';
import type { Affidavit } from '../protocol/affidavit.js';
import { type Attestation, type PersonAttestor, personOf } from '../protocol/attestation.js';
import {
  type Amendments,
  asExpired,
  type DocketEntry,
  type ExecutionOutcome,
  entryAt,
  type MultiParty,
  multiPartyOf,
  type PreservedAmendments,
} from '../protocol/entry.js';
import { CallerError } from '../protocol/refusal.js';
import { WITHDRAWAL_VERSION } from '../protocol/version.js';
import type { DocketRow, NewRow } from './row.js';

export interface DecideChange {
  readonly kind: 'decide';
  readonly decision: 'approve' | 'reject';
  readonly reason: string | null;
  readonly attestation: Attestation<PersonAttestor>;
  readonly amended?: { readonly amendments: Amendments; readonly affidavit: Affidavit } | undefined;
  /** Replaces the row's, where an amendment changed what they stand for. */
  readonly onceKeys?: readonly string[] | undefined;
}

/** Everything that can happen to a row after filing. */
export type Change =
  | DecideChange
  | { readonly kind: 'withdraw'; readonly reason: string; readonly at: string; readonly by: string }
  | { readonly kind: 'expire' }
  | { readonly kind: 'lapse'; readonly at: string }
  | {
      readonly kind: 'preserve';
      readonly preserved: PreservedAmendments;
      readonly onceKeys?: DecideChange['onceKeys'];
    }
  | { readonly kind: 'supersede'; readonly successor: string }
  | {
      readonly kind: 'execute';
      readonly outcome: ExecutionOutcome;
      readonly detail: string | null;
      readonly result?: Json | undefined;
      readonly annex?: string | undefined;
    }
  | { readonly kind: 'link-undo'; readonly undo: string };

function rule(holds: boolean, statement: string): void {
  if (!holds) throw new CallerError(`The Docket refused the write: ${statement}.`);
}

/** The row's entry as it reads at `now`. */
export function readRow({ entry, lapsed }: NewRow, now: Date): DocketEntry {
  return lapsed && entry.status === 'pending' ? asExpired(entry) : entryAt(entry, now);
}

/** Throws unless the entry is pending, or approved by a Standing Order. */
export function checkNewRow({ entry }: NewRow): void {
  rule(entry.decision === null && !entry.approvals?.length, 'a new entry has no decision');
  rule(entry.amendedAffidavit === null, 'a new entry is not amended');
  if (entry.status === 'pending') {
    rule(
      entry.attestation === null && entry.execution === null,
      'a pending entry has no attestation or execution',
    );
    return;
  }
  rule(
    entry.status === 'approved' && entry.execution === 'unexecuted',
    'a new entry is pending, or approved and unexecuted',
  );
  rule(
    entry.requirement === 'StandingOrder' &&
      entry.blocked === null &&
      entry.attestation?.by.kind === 'standing-order',
    'only a Standing Order attests an entry at filing',
  );
  rule(entry.attestation?.entryId === entry.entryId, 'an attestation names its own entry');
}

/** The row after `change`, one revision on. Throws if the row may not change in that way. */
export function applyChange(row: DocketRow, change: Change): DocketRow {
  return { ...row, ...changedParts(row, change), revision: row.revision + 1 };
}

function changedParts(row: DocketRow, change: Change): Partial<NewRow> {
  const { entry } = row;
  const statusAt = (at: string): string => readRow(row, new Date(at)).status;
  switch (change.kind) {
    case 'decide':
      rule(statusAt(change.attestation.at) === 'pending', 'only a pending entry is decided');
      return { entry: decided(entry, change), onceKeys: change.onceKeys ?? row.onceKeys };
    case 'withdraw': {
      const { reason, at, by } = change;
      rule(statusAt(at) === 'pending', 'only a pending entry is withdrawn');
      const decision = { kind: 'withdraw', reason, at, by } as const;
      return {
        entry: {
          ...entry,
          protocolVersion: WITHDRAWAL_VERSION,
          status: 'withdrawn',
          decision,
          decidedAt: at,
        },
      };
    }
    case 'expire':
      rule(entry.status === 'pending', 'only a pending entry expires');
      return { entry: asExpired(entry) };
    case 'lapse':
      rule(statusAt(change.at) === 'expired', 'only an expired entry lapses');
      return { lapsed: true };
    case 'preserve':
      rule(statusAt(change.preserved.at) === 'expired', 'amendments are preserved only on an expired entry');
      rule(entry.preservedAmendments === null, 'the first preserved amendments stand');
      return {
        entry: { ...entry, preservedAmendments: change.preserved },
        lapsed: true,
        onceKeys: change.onceKeys ?? row.onceKeys,
      };
    case 'supersede':
      rule(row.lapsed || entry.status !== 'pending', 'a pending entry is not superseded');
      rule(entry.lineage.supersededBy === null, 'the first successor stands');
      return { entry: { ...entry, lineage: { ...entry.lineage, supersededBy: change.successor } } };
    case 'execute': {
      const { outcome, detail, result } = change;
      rule(
        entry.status === 'approved' && entry.attestation !== null,
        'only an approved, attested entry is executed',
      );
      rule(entry.execution === 'unexecuted', 'an execution is recorded once');
      const executionDetail =
        detail !== null && multiPartyOf(entry) ? { code: outcome, message: detail } : detail;
      return {
        entry: { ...entry, execution: outcome, executionDetail },
        ...(result !== undefined && { result }),
      };
    }
    case 'link-undo':
      rule(entry.execution === 'executed', 'only an executed entry is undone');
      return { links: { ...row.links, undos: [...row.links.undos, change.undo] } };
  }
}

function decided(entry: DocketEntry, change: DecideChange): DocketEntry {
  const { decision: kind, reason, attestation, amended } = change;
  const multiParty = multiPartyOf(entry);
  rule(entry.blocked === null, 'a blocked entry is never decided');
  rule(attestation.entryId === entry.entryId, 'an attestation names its own entry');
  rule(['member', 'member-via-relay'].includes(attestation.by.kind), 'a decision is attested by a person');
  rule(!amended || (kind === 'approve' && !multiParty), "only a sole reviewer's approval amends");
  const settled: DocketEntry = {
    ...entry,
    status: kind === 'approve' ? 'approved' : 'rejected',
    execution: kind === 'approve' ? 'unexecuted' : null,
    decision: { kind, reason, at: attestation.at },
    attestation,
    amendments: amended?.amendments ?? null,
    amendedAffidavit: amended?.affidavit ?? null,
    decidedAt: attestation.at,
  };
  return multiParty ? withApproval(entry, settled, multiParty, change) : settled;
}

function withApproval(
  pending: DocketEntry,
  settled: DocketEntry,
  { approvers, required }: MultiParty,
  change: DecideChange,
): DocketEntry {
  const { decision, reason, attestation } = change;
  const { at } = attestation;
  const approver = personOf(attestation.by);
  const earlier = pending.approvals ?? [];
  rule(approvers.includes(approver), 'only a listed approver decides');
  rule(!earlier.some((approval) => approval.approver === approver), 'an approver decides once');
  const approvals = [...earlier, { approver, decision, reason, at, attestation }];
  if (decision === 'approve' && approvals.length < required) return { ...pending, approvals };
  const everyone = { kind: 'multi-party', approvers: approvals.map((each) => each.attestation.by) } as const;
  return {
    ...settled,
    approvals,
    decision: { kind: decision, reason, at, by: approver },
    attestation: decision === 'approve' ? { ...attestation, by: everyone } : attestation,
  };
}
