import type { Claims } from '../../docket/docket.js';
import { type DocketRow, isTombstone, type Tombstone } from '../../docket/row.js';
import { entryIdOf } from '../../protocol/canonical.js';
import type { TurnContext } from '../../protocol/context.js';
import { levelOf, multiPartyOf } from '../../protocol/entry.js';
import { Refusal } from '../../protocol/refusal.js';
import { deliverCard } from '../delivery.js';
import { checkAnnex } from '../input/annex.js';
import { checkTurnContext } from '../input/context.js';
import { checkOperation, checkProposal } from '../input/proposal.js';
import type { Filed, Proposal } from '../requests.js';
import { changeRow, requireRow, viewOf } from '../rows.js';
import type { Call } from '../wiring.js';
import { buildAffidavit } from './build-affidavit.js';
import { type Filing, newRow } from './new-row.js';
import { askPolicies, degraded, type Ruling } from './policy-chain.js';
import { policyAttributes } from './policy-faults.js';
import { claimDegrade } from './standing-order.js';

interface Stored {
  readonly row: DocketRow;
  readonly created: boolean;
  readonly ruling: Ruling;
}

export async function file(
  call: Call,
  given: Proposal,
  ctx: TurnContext,
  expired: DocketRow | null = null,
): Promise<Filed> {
  checkTurnContext(ctx);
  checkProposal(given);
  checkAnnex(given.annex, call.wiring.docket);
  const proposal = { ...given, operation: checkOperation(given.operation) };
  const { toolName, operation, args = null, attachment = null, undoes = null } = proposal;
  const { tenantId, conversationId } = ctx;
  const old =
    expired ?? (given.replaces === undefined ? null : await replacedRow(call, tenantId, given.replaces));
  const superseded = old?.entry ?? null;
  const supersedes = superseded?.entryId;
  const entryId =
    proposal.entryId ?? entryIdOf({ tenantId, conversationId, toolName, operation, args, supersedes });
  const undone = undoes === null ? null : await executedRow(call, tenantId, undoes);

  const facts = { toolName, attachment, supersedes: supersedes ?? null, undoes };
  const affidavit = await buildAffidavit(call, proposal, ctx, facts);
  const ruling = (await askPolicies(call, proposal.policies ?? [], { affidavit, ctx, facts })) ?? {
    // Resubmitting must not be a way to need fewer approvers.
    requirement: (superseded && multiPartyOf(superseded)) ?? 'ReviewerConfirmation',
    ttlMs: call.wiring.defaultTtlMs,
  };
  const stored = await store(call, { entryId, proposal, ctx, affidavit, superseded }, ruling);
  if (undone && stored.row.links.undoes === undoes)
    await changeRow(call, undone, ({ links }) =>
      links.undos.includes(entryId) ? null : { kind: 'link-undo', undo: entryId },
    );
  if (old)
    await changeRow(call, old, ({ entry }) =>
      entry.lineage.supersededBy === null ? { kind: 'supersede', successor: entryId } : null,
    );

  const filed = { created: stored.created, ...viewOf(stored.row, call.now) };
  report(call, filed, stored.ruling);
  if (filed.created || filed.entry.status === 'pending') await deliverCard(call, filed);
  return filed;
}

async function executedRow(call: Call, tenantId: string, entryId: string): Promise<DocketRow> {
  const row = await requireRow(call, tenantId, entryId);
  if (row.entry.execution === 'executed') return row;
  throw new Refusal(
    'decision-not-pending',
    `Entry ${entryId} has not been executed, so there is nothing to undo.`,
  );
}

async function replacedRow(call: Call, tenantId: string, entryId: string): Promise<DocketRow> {
  const row = await requireRow(call, tenantId, entryId);
  if (row.entry.execution === 'failed' || row.entry.status === 'withdrawn') return row;
  throw new Refusal(
    'decision-not-pending',
    `Entry ${entryId} has not failed or been withdrawn, so it cannot be replaced.`,
  );
}

async function store(call: Call, filing: Filing, ruling: Ruling): Promise<Stored> {
  const row = newRow(call, filing, ruling);
  const { maxPending, toolName } = filing.proposal;
  const claims: Claims =
    row.entry.status === 'approved'
      ? { once: ruling.claims?.once, counters: ruling.claims?.counters }
      : { maxPending };
  const outcome = await call.wiring.docket.file(row, claims, filing.proposal.annex);
  if (outcome.kind !== 'claim-failed') {
    if (isTombstone(outcome.row)) throw retired(outcome.row);
    return { row: outcome.row, created: outcome.kind === 'filed', ruling };
  }
  if (outcome.claim !== 'maxPending' && ruling.order)
    return store(
      call,
      filing,
      degraded(call, ruling.order.policy, ruling, claimDegrade(outcome.claim, ruling.claims)),
    );
  throw new Refusal(
    'too-many-pending',
    `Nothing was filed: ${maxPending} proposals of "${toolName}" from this proposer already wait for review. Wait for a decision, or withdraw one.`,
  );
}

function retired(tombstone: Tombstone): Refusal {
  const { entryId, status, execution } = tombstone;
  const message = `This write was already filed as entry ${entryId} (${execution ?? status}), which retention has since removed.`;
  return new Refusal('entry-retired', message, { ...tombstone });
}

function report({ emit }: Call, { entry, created }: Filed, { order }: Ruling): void {
  if (entry.blocked?.code === 'coverage-refused')
    emit('coverage.refused', {
      'gen_ai.tool.name': entry.toolName,
      'coverage.category': entry.blocked.category,
      phase: 'proposal',
    });
  if (created && order && entry.status === 'approved')
    emit('standing-order.fired', {
      ...policyAttributes(order.policy),
      'entry.id': entry.entryId,
      'risk.score': order.riskScore,
    });
  emit('affidavit.filed', {
    'gen_ai.tool.name': entry.toolName,
    'gen_ai.conversation.id': entry.conversationId,
    'entry.id': entry.entryId,
    'docket.requirement': levelOf(entry.requirement),
    'docket.status': entry.status,
    'affidavit.field_count': entry.affidavit.fields.length,
    created,
  });
}
