import type { NewRow } from '../../docket/row.js';
import type { Affidavit } from '../../protocol/affidavit.js';
import type { CardNotes, Presentation } from '../../protocol/card.js';
import type { TurnContext } from '../../protocol/context.js';
import type { Blocked, DocketEntry } from '../../protocol/entry.js';
import { MULTI_PARTY_VERSION, PROTOCOL_VERSION } from '../../protocol/version.js';
import { checkOnceKeys } from '../input/proposal.js';
import type { Proposal } from '../requests.js';
import type { Call } from '../wiring.js';
import type { Ruling } from './policy-chain.js';
import { versionOf } from './policy-faults.js';

/** A filing whose evidence is gathered. */
export interface Filing {
  readonly entryId: string;
  readonly proposal: Proposal;
  readonly ctx: TurnContext;
  readonly affidavit: Affidavit;
  readonly superseded: DocketEntry | null;
}

export function newRow(call: Call, filing: Filing, ruling: Ruling): NewRow {
  const { attachment = null, labels = {}, undoes = null, onceKeys = [] } = filing.proposal;
  const entry = newEntry(call, filing, ruling);
  return {
    entry,
    notes: notesOf(filing, ruling, entry.blocked),
    attachment,
    labels: {
      queue: labels.queue ?? null,
      proposer: labels.proposer ?? null,
      ...(labels.claims && { claims: labels.claims }),
      ...(labels.likeness && { likeness: labels.likeness }),
      contractDigest: labels.contractDigest ?? null,
      ...(labels.database && { database: labels.database }),
      ...(labels.tables && { tables: [...labels.tables] }),
    },
    links: { undoes, undos: [] },
    onceKeys: checkOnceKeys([...onceKeys, ...(ruling.claims?.once ?? [])]),
    lapsed: false,
  };
}

function newEntry(
  call: Call,
  { entryId, proposal, ctx, affidavit, superseded }: Filing,
  ruling: Ruling,
): DocketEntry {
  const { at } = call;
  const { requirement } = ruling;
  const blocked = blockOf(call, proposal.toolName, ruling);
  const order = blocked ? undefined : ruling.order?.policy;
  return {
    protocolVersion: typeof requirement === 'string' ? PROTOCOL_VERSION : MULTI_PARTY_VERSION,
    entryId,
    tenantId: ctx.tenantId,
    conversationId: ctx.conversationId,
    channel: ctx.channel,
    toolName: proposal.toolName,
    affidavit,
    ...(typeof requirement === 'string'
      ? { requirement, compositeRef: proposal.compositeRef ?? null }
      : {
          requirement: {
            kind: 'MultiParty',
            approvers: [...requirement.approvers],
            required: requirement.required,
          },
          approvals: [],
        }),
    status: order ? 'approved' : 'pending',
    execution: order ? 'unexecuted' : null,
    executionDetail: null,
    blocked,
    attestation: order
      ? { by: { kind: 'standing-order', policyId: order.id, version: versionOf(order) }, at, entryId }
      : null,
    decision: null,
    amendments: null,
    amendedAffidavit: null,
    preservedAmendments: null,
    lineage: { supersedes: superseded?.entryId ?? null, supersededBy: null },
    filedAt: at,
    expiresAt: new Date(call.now.getTime() + ruling.ttlMs).toISOString(),
    decidedAt: order ? at : null,
  };
}

function blockOf({ wiring }: Call, toolName: string, { requirement }: Ruling): Blocked | null {
  const category = wiring.uncovered.get(toolName);
  if (category) return { code: 'coverage-refused', category, toolName };
  if (requirement === 'ReferralRequired' || requirement === 'MultiParty')
    return { code: 'requirement-not-implemented', level: requirement };
  return null;
}

export function describeBlock(blocked: Blocked): string {
  return blocked.code === 'coverage-refused'
    ? `The tool "${blocked.toolName}" is declared uncovered (${blocked.category}), so this entry cannot be decided.`
    : `The requirement ${blocked.level} is not implemented in this version, so this entry cannot be decided.`;
}

function notesOf(
  { proposal, affidavit, superseded }: Filing,
  { reason }: Ruling,
  blocked: Blocked | null,
): CardNotes {
  const warnings = [reason, blocked && describeBlock(blocked), ...(proposal.warnings ?? [])].flatMap(
    (warning) => warning || [],
  );
  const declared = new Map(proposal.schema?.fields.map((field) => [field.name, field]));
  const presentation = affidavit.fields.flatMap(({ name, kind }): Presentation[] => {
    const { allowedValues, pattern = null } = declared.get(name) ?? {};
    if (!allowedValues && pattern === null) return [];
    return [{ name, kind, ...(allowedValues && { allowedValues }), ...(pattern !== null && { pattern }) }];
  });
  return {
    ...(warnings.length > 0 && { warnings }),
    ...(presentation.length > 0 && { presentation }),
    ...(proposal.operationLabel ? { hostOperation: proposal.operationLabel } : {}),
    ...(superseded?.preservedAmendments && { priorAmendments: superseded.preservedAmendments.amendments }),
  };
}
