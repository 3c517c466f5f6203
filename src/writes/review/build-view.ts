import type { EntryView } from '../../gate/requests.js';
import { personOf } from '../../protocol/attestation.js';
import { canonicalHash } from '../../protocol/canonical.js';
import { type DocketEntry, executionDetailOf, multiPartyOf } from '../../protocol/entry.js';
import { isSet, readAttachment, type WriteAttachment } from '../attachment.js';
import { approversOf } from '../filing.js';
import { ANOTHERS_ROW } from '../labels/named-row.js';
import { outcomeOf } from '../outcome.js';
import { type Act, type ReviewingMember, whyNotAllowed } from './authority.js';
import { type Circumstances, obstacleTo, rulesFor, whyImpossible } from './circumstances.js';
import { hostFieldViews } from './field-views.js';
import type { DecisionView, OutcomeView, ReviewView } from './review-view.js';
import { alertsOf, stepView } from './step-views.js';
import { describeTwin } from './twins.js';
import { whyIrreversible } from './undo.js';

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
  const stale = (outcome?.rows ?? []).flatMap(({ step, number: row, key = {}, missing = false, changes }) =>
    changes ? [{ step, row, key, missing, changes }] : [],
  );
  return {
    code: outcome?.code ?? entry.execution,
    message: outcome?.message ?? executionDetailOf(entry),
    changes: outcome?.changes ?? [],
    stale,
    staleCount: stale.length > 0 ? (outcome?.rowCount ?? stale.length) : 0,
  };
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
  const steps = attachment?.steps.map((step) => stepView(view, attachment, step)) ?? [];
  const only = attachment && !isSet(attachment) ? steps[0] : undefined;
  const { entityId } = entry.affidavit;
  return {
    entryId: entry.entryId,
    tenant: entry.tenantId,
    write: entry.toolName,
    description: attachment ? attachment.description : (card.hostOperation ?? null),
    isSet: attachment !== null && !only,
    steps,
    irreversible: whyIrreversible(view, attachment),
    operation: steps[0]?.operation ?? entry.affidavit.operationType,
    table: entry.affidavit.entityType,
    key: attachment || entityId === null ? (only?.key ?? null) : { id: entityId },
    label: only?.label ?? null,
    status: entry.status,
    execution: entry.execution,
    proposer: labels.proposer,
    reason: attachment?.reason ?? null,
    filedAt: entry.filedAt,
    expiresAt: entry.expiresAt,
    decidedAt: entry.decidedAt,
    fields: attachment ? steps.flatMap(({ many, fields }) => (many ? [] : fields)) : hostFieldViews(view),
    deletedRow: only?.deletedRow ?? [],
    withheld: only?.withheld ?? [],
    citations: attachment?.steps.flatMap(({ citations }) => citations) ?? [],
    confidence: {
      aggregate: card.affidavit.aggregateConfidence,
      populated: card.populatedConfidence,
      emptyFields: card.emptyFieldCount,
    },
    warnings: [
      ...(obstacle ? [obstacle] : []),
      ...twins.map(describeTwin),
      ...(card.warnings ?? []).filter((warning) => !attachment || !warning.includes(ANOTHERS_ROW)),
    ],
    alerts: attachment?.steps.flatMap((step) => alertsOf(view, step)) ?? [],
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
