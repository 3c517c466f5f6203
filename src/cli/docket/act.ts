import type { ReviewView } from '../../writes/review/review-view.js';
import { type AmendmentFlags, correctionsFrom } from './amendments.js';
import { renderCard } from './card.js';
import { askGateway } from './running-gateway.js';
import { asReviewer, type Printed, type ReviewFlags } from './with-reviews.js';

export interface ActFlags extends ReviewFlags, AmendmentFlags {
  readonly reason?: string;
  readonly hash?: string;
}

function afterApproval({ entryId, status, approvals, approvalsRequired }: ReviewView): string {
  if (status === 'pending')
    return `Your approval is recorded: ${approvals.length} of ${approvalsRequired}. Nothing is written until there are enough.`;
  return `Approved. A running gateway executes it now, or else the next one to start, while the approval is still good.\nSee the outcome with: countersign docket show ${entryId}`;
}

const withCard = (view: ReviewView, ending: string): Printed => ({
  json: view,
  text: `${renderCard(view)}\n\n${ending}`,
});

export function approve(entryId: string, flags: ActFlags): Promise<void> {
  return asReviewer(flags, async (reviews, reviewer) => {
    const { reason, hash } = flags;
    const corrected = correctionsFrom(flags, await reviews.get(reviewer, entryId));
    const view = await reviews.decide(reviewer, entryId, { decision: 'approve', ...corrected, reason, hash });
    return withCard(view, afterApproval(view));
  });
}

export function reject(entryId: string, flags: ActFlags): Promise<void> {
  return asReviewer(flags, async (reviews, reviewer) => ({
    json: await reviews.decide(reviewer, entryId, {
      decision: 'reject',
      reason: flags.reason,
      hash: flags.hash,
    }),
    text: 'Rejected. Nothing is written, and the agent can read your reason.',
  }));
}

export function withdraw(entryId: string, flags: ActFlags): Promise<void> {
  return asReviewer(flags, async (reviews, reviewer) => ({
    json: await reviews.withdraw(reviewer, entryId, flags.reason ?? ''),
    text: 'Withdrawn. Nothing is written.',
  }));
}

export function resubmit(entryId: string, flags: ActFlags): Promise<void> {
  return asReviewer(flags, async (reviews, reviewer) => {
    const view = await reviews.resubmit(reviewer, entryId);
    return withCard(view, `Resubmitted as ${view.entryId}, which is ${view.status}.`);
  });
}

export function refile(entryId: string, flags: ActFlags): Promise<void> {
  return asReviewer(flags, async (reviews, reviewer, storage) => {
    const path = `entries/${(await reviews.get(reviewer, entryId)).entryId}/refile`;
    const view = await askGateway<ReviewView>(storage, flags.token ?? '', 'POST', path);
    return withCard(view, `Filed again as ${view.entryId}, which is ${view.status}.`);
  });
}

export function undo(entryId: string, flags: ActFlags): Promise<void> {
  return asReviewer(flags, async (reviews, reviewer) => {
    const view = await reviews.undo(reviewer, entryId, flags.reason);
    const state =
      view.status === 'pending'
        ? `Nothing changes until another reviewer approves it. To make one: countersign token create --reviewer NAME`
        : 'It is already approved.';
    return withCard(view, `The undo is entry ${view.entryId}. ${state}`);
  });
}
