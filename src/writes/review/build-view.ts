import type { JsonObject } from '../../common/json.js';
import type { EntryView } from '../../gate/requests.js';
import { personOf } from '../../protocol/attestation.js';
import { canonicalHash } from '../../protocol/canonical.js';
import { type DocketEntry, executionDetailOf, multiPartyOf } from '../../protocol/entry.js';
import { readAttachment, type WriteAttachment } from '../attachment.js';
import { approversOf } from '../filing.js';
import { outcomeOf } from '../outcome.js';
import { valuesOf } from '../values/column-spec.js';
import { type Act, type ReviewingMember, whyNotAllowed } from './authority.js';
import { type Circumstances, obstacleTo, rulesFor, whyImpossible } from './circumstances.js';
import { fieldViews } from './field-views.js';
import type { DecisionView, OutcomeView, ReviewView } from './review-view.js';
import { describeTwin } from './twins.js';

const MOST_TWINS = 3;

function decisionOf({ decision, attestation }: DocketEntry): DecisionView | null {
  if (!decision) return null;
  const attestor = attestation?.by;
  const isPerson = attestor?.kind === 'member' || attestor?.kind === 'member-via-relay';
  const { kind, reason, at } = decision;
  return { kind, by: decision.by ?? (isPerson ? personOf(attestor) : ''), reason, at };
}

function outcomeView(view: EntryView, attachment: WriteAttachment | null): OutcomeView | null {
  const { entry } = view;
  if (entry.execution === null || entry.execution === 'unexecuted') return null;
  const outcome = attachment && outcomeOf(view);
  return outcome
    ? { code: outcome.code, message: outcome.message, changes: outcome.changes ?? [] }
    : { code: entry.execution, message: executionDetailOf(entry), changes: [] };
}

function keyOf(view: EntryView, attachment: WriteAttachment | null): JsonObject | null {
  const { entityId } = view.entry.affidavit;
  if (!attachment) return entityId === null ? null : { id: entityId };
  return entityId === null ? (outcomeOf(view)?.key ?? null) : valuesOf(attachment.key);
}

function openActs({ status, blocked, execution, lineage }: DocketEntry): Act[] {
  if (status === 'pending') return blocked ? ['withdraw'] : ['approve', 'reject', 'withdraw'];
  if (status === 'expired') return lineage.supersededBy === null && !blocked ? ['resubmit'] : [];
  return execution === 'executed' ? ['undo'] : [];
}

function denial(
  act: Act,
  view: EntryView,
  circumstances: Circumstances,
  viewer: ReviewingMember | null,
): string | null {
  const { entry, labels } = view;
  const impossible = whyImpossible(act, view, circumstances)?.message ?? null;
  if (impossible !== null || viewer === null) return impossible;
  const approvers = multiPartyOf(entry)?.approvers;
  const why = whyNotAllowed(viewer, act, rulesFor(act, view, circumstances.declared), labels.proposer);
  if (why !== null || !approvers || (act !== 'approve' && act !== 'reject')) return why;
  if (!approvers.includes(viewer.id)) return `Only ${approvers.join(', ')} may ${act} this write.`;
  return entry.approvals?.some(({ approver }) => approver === viewer.id)
    ? 'You have already approved it.'
    : null;
}

/** `viewer` is null for an operator who is only looking. */
export function buildView(
  view: EntryView,
  circumstances: Circumstances,
  viewer: ReviewingMember | null,
): ReviewView {
  const { entry, card, labels, links } = view;
  const attachment = readAttachment(view.attachment);
  const multiParty = multiPartyOf(entry);
  const attestor = entry.attestation?.by;
  const obstacle = obstacleTo(view, circumstances.declared)?.message ?? null;
  const twins = circumstances.twins.slice(0, MOST_TWINS);
  return {
    entryId: entry.entryId,
    tenant: entry.tenantId,
    write: entry.toolName,
    description: attachment ? attachment.description : (card.hostOperation ?? null),
    operation: attachment?.operation ?? entry.affidavit.operationType,
    table: entry.affidavit.entityType,
    key: keyOf(view, attachment),
    status: entry.status,
    execution: entry.execution,
    proposer: labels.proposer,
    reason: attachment?.reason ?? null,
    filedAt: entry.filedAt,
    expiresAt: entry.expiresAt,
    decidedAt: entry.decidedAt,
    fields: fieldViews(entry, attachment),
    deletedRow: attachment?.row.map(({ column, value }) => ({ name: column.name, value })) ?? [],
    withheld: attachment?.operation === 'delete' ? attachment.withheld : [],
    citations: attachment?.citations ?? [],
    confidence: {
      aggregate: card.affidavit.aggregateConfidence,
      populated: card.populatedConfidence,
      emptyFields: card.emptyFieldCount,
    },
    warnings: [...(obstacle ? [obstacle] : []), ...twins.map(describeTwin), ...(card.warnings ?? [])],
    obstacle,
    twins: twins.map(({ entryId, status, execution, filedAt }) => ({ entryId, status, execution, filedAt })),
    standingOrder:
      attestor?.kind === 'standing-order' ? { id: attestor.policyId, version: attestor.version } : null,
    reviewers: multiParty?.approvers ?? (attachment && approversOf(attachment)),
    reviewerRoles: attachment?.review.roles ?? [],
    approvalsRequired: multiParty?.required ?? 1,
    approvals: (entry.approvals ?? []).map(({ decision, approver, reason, at }) => ({
      kind: decision,
      by: approver,
      reason,
      at,
    })),
    decision: decisionOf(entry),
    lateCorrections: entry.preservedAmendments?.amendments ?? null,
    outcome: outcomeView(view, attachment),
    undoneBy: circumstances.reversal,
    links: { ...entry.lineage, ...links },
    hash: canonicalHash(entry),
    actions: openActs(entry).map((act) => ({ act, denied: denial(act, view, circumstances, viewer) })),
    card,
  };
}
