import type { WriteAttachment } from '../attachment.js';
import { hasEnoughApprovers, isProposer } from '../filing.js';

export type Act = 'approve' | 'reject' | 'withdraw' | 'resubmit' | 'undo';

/** Why this reviewer of the entry's tenant may not do this, whatever state the entry is in. Null if they may. */
export function whyNotAllowed(
  reviewer: string,
  act: Act,
  attachment: WriteAttachment | null,
  proposer: string | null,
): string | null {
  if (isProposer(reviewer, proposer) && act === 'approve')
    return 'Whoever proposed a write cannot approve it.';
  if (reviewer === proposer && act === 'withdraw') return null;
  const listed = attachment?.review.reviewers;
  if (!attachment || !listed) return null;
  if (act === 'undo' && listed.length === attachment.review.approvals)
    // Every listed reviewer's approval is needed, so someone else has to ask.
    return hasEnoughApprovers({ ...attachment, proposer: reviewer })
      ? null
      : 'This undo needs your approval, and you cannot approve what you propose. Ask another reviewer to file it.';
  return listed.includes(reviewer) ? null : `Only ${listed.join(', ')} may ${act} this write.`;
}
