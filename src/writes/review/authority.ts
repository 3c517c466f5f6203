import { hasAny } from '../../policy/caller.js';
import type { Member } from '../../protocol/context.js';
import type { WriteAttachment } from '../attachment.js';
import { hasEnoughApprovers, isProposer } from '../filing.js';

export type Act = 'approve' | 'reject' | 'withdraw' | 'resubmit' | 'undo';

/** A reviewer as the gate is told of one. It records the `id` alone. */
export interface ReviewingMember extends Member {
  readonly roles?: readonly string[] | undefined;
}

const signingIn = (flags: string): string =>
  `Whoever runs the gateway can sign one in, to this tenant, with "countersign inbox --reviewer ${flags}".`;

/** Someone who reviews alone has no one to turn to, until they learn that a reviewer is made with one command. */
function whoElse(reviewer: string, { review: { reviewers, roles } }: WriteAttachment): string {
  const others = reviewers?.filter((name) => !isProposer(name, reviewer)) ?? [];
  if (others.length > 0)
    return `This undo needs another reviewer: ${others.join(', ')}. ${signingIn('NAME')}`;
  return `This undo needs another reviewer. ${signingIn(roles ? `NAME --role ${roles[0]}` : 'NAME')}`;
}

/** Why this reviewer of the entry's tenant may not do this, whatever state the entry is in. Null if they may. */
export function whyNotAllowed(
  { id: reviewer, roles: held = [] }: ReviewingMember,
  act: Act,
  attachment: WriteAttachment | null,
  proposer: string | null,
): string | null {
  if (isProposer(reviewer, proposer) && act === 'approve')
    return `Whoever proposed a write cannot approve it.${attachment?.undoes ? ` ${whoElse(reviewer, attachment)}` : ''}`;
  if (reviewer === proposer && act === 'withdraw') return null;
  if (!attachment) return null;
  const { reviewers: listed, roles, approvals } = attachment.review;
  if (!listed && !roles) return null;
  if (act === 'undo' && !roles && listed?.length === approvals)
    // Every listed reviewer's approval is needed, so someone else has to ask.
    return hasEnoughApprovers({ ...attachment, proposer: reviewer })
      ? null
      : `This undo needs your approval, and you cannot approve what you propose. Ask another reviewer to file it. ${signingIn('NAME')}`;
  if (listed?.includes(reviewer) || hasAny(held, roles)) return null;
  const admitted = [listed?.join(', '), roles && `a reviewer with the role ${roles.join(' or ')}`];
  return `Only ${admitted.filter(Boolean).join(', or ')}${listed && roles ? ',' : ''} may ${act} this write.`;
}
