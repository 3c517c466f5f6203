import type { Filed, Proposal } from '../../gate/requests.js';
import { fullName } from '../../sql/catalog.js';
import { ATTACHMENT_FORMAT, type FiledStep, storeAttachment, type WriteAttachment } from '../attachment.js';
import type { BoundWrite } from '../declarations/bound-write.js';
import { reviewTermsOf } from '../declarations/terms.js';
import { agentPrincipal, claimsDigest, hasEnoughApprovers, turnOf } from '../filing.js';
import { likenessOf } from '../likeness.js';
import { onceKeys } from '../once-keys.js';
import { swornTo } from '../rows/affidavit.js';
import { sideEffectWarnings } from '../side-effects.js';
import { WriteRefusal } from '../write-refusal.js';
import type { Gathering } from './draft.js';
import type { Gathered } from './gather.js';
import { inferred } from './grades.js';
import { choosePolicy } from './standing-orders.js';

export interface Filing extends Pick<Proposal, 'replaces'> {
  readonly entryId: string;
  readonly conversationId: string;
  readonly reason: string | null;
}

/** Makes the last checks, and returns how to put the set on the Docket. One that replaces another asks a person. */
export function prepareFiling(
  { context, access: { caller }, toolName, at }: Gathering,
  { declaration }: BoundWrite,
  { steps, warnings }: Gathered,
  { entryId, conversationId, reason, replaces }: Filing,
): () => Promise<Filed> {
  const { contract, contractDigest, database, gate, queue } = context;
  const { principal, roles, tenant } = caller;
  const attachment: WriteAttachment = {
    ...ATTACHMENT_FORMAT,
    contract: contract.name,
    contractDigest,
    description: declaration.description,
    proposer: principal,
    principal,
    roles,
    attributes: { ...caller.attributes },
    reason,
    undoes: null,
    steps: steps.map(({ filed }) => filed) as [FiledStep, ...FiledStep[]],
    oncePer: declaration.standing_orders.map((order) => order.once_per).filter(({ length }) => length > 0),
    review: reviewTermsOf(declaration.review),
  };
  if (!hasEnoughApprovers(attachment))
    throw new WriteRefusal(
      'blocked',
      'no-reviewer',
      'Too few reviewers could approve this write, since its proposer never can.',
    );
  const candidate = { queue, toolName, attachment, steps, now: new Date(at) };
  const claims = claimsDigest(caller);
  const proposal: Proposal = {
    entryId,
    toolName,
    ...swornTo(steps, (name) => inferred(name, at)),
    operationLabel: attachment.steps[0].operation,
    warnings: [...sideEffectWarnings(attachment.steps), ...warnings],
    policies: [choosePolicy(replaces ? [] : declaration.standing_orders, candidate)],
    attachment: storeAttachment(attachment),
    labels: {
      queue,
      proposer: principal,
      contractDigest,
      ...(database && { database }),
      tables: [...new Set(attachment.steps.map(({ table }) => fullName(table)))],
      likeness: likenessOf(queue, steps),
      ...(claims && { claims }),
    },
    onceKeys: onceKeys(candidate, attachment.oncePer, steps),
    ...(replaces ? { replaces } : { maxPending: declaration.max_pending }),
  };
  return () => gate.file(proposal, turnOf(tenant, conversationId, agentPrincipal(principal), at));
}
