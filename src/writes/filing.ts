// How a declared write is put in the protocol's terms, whether an agent proposes it or a reviewer undoes one.
import type { Policy } from '../gate/ports.js';
import type { Caller } from '../policy/caller.js';
import { deriveId } from '../protocol/canonical.js';
import type { Principal, TurnContext } from '../protocol/context.js';
import type { MultiParty } from '../protocol/entry.js';
import type { WriteAttachment } from './attachment.js';

/** In any letter case, since a token and a sign-in may spell one person's name differently. */
export const isProposer = (reviewer: string, proposer: string | null): boolean =>
  reviewer.toLowerCase() === proposer?.toLowerCase();

/** The listed reviewers who may approve: whoever proposed a write never can. */
export function approversOf({ review, proposer }: WriteAttachment): readonly string[] | null {
  return review.reviewers?.filter((name) => !isProposer(name, proposer)) ?? (review.roles ? [] : null);
}

export function hasEnoughApprovers(attachment: WriteAttachment): boolean {
  // Who holds a role is not known until they come to decide.
  if (attachment.review.roles) return true;
  return (approversOf(attachment)?.length ?? 1) >= attachment.review.approvals;
}

export function requirementOf(attachment: WriteAttachment): MultiParty | 'ReviewerConfirmation' {
  const required = attachment.review.approvals;
  return required > 1
    ? { kind: 'MultiParty', approvers: approversOf(attachment) ?? [], required }
    : 'ReviewerConfirmation';
}

export function askPeople(attachment: WriteAttachment, reason: string): Policy {
  const ttlMs = attachment.review.expiresInMs;
  return {
    id: 'declared-review',
    evaluate: () => ({
      requirement: requirementOf(attachment),
      ...(ttlMs !== null && { ttlMs }),
      ...(reason !== '' && { reason }),
    }),
  };
}

export function turnOf(
  tenantId: string,
  conversationId: string,
  principal: Principal,
  at: string,
): TurnContext {
  return {
    tenantId,
    conversationId,
    channel: 'countersign',
    principal,
    turn: { utterance: null, messageId: at, at },
  };
}

export const agentPrincipal = (principal: string | null): Principal => ({
  kind: 'service',
  id: principal ?? 'anonymous',
});

/** Tells apart callers that share a principal. One with no roles and no attributes has none. */
export function claimsDigest({ roles, attributes }: Caller): string | undefined {
  const entries = Object.entries(attributes);
  return roles.length + entries.length === 0 ? undefined : deriveId({ roles, attributes: entries });
}
