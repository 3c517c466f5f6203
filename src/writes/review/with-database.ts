// What a reviewer can ask only of a running gateway, since it needs the rows as they are now.
import { isTombstone } from '../../docket/row.js';
import type { EntryView } from '../../gate/requests.js';
import { readAttachment, type WriteAttachment } from '../attachment.js';
import type { WriteContext } from '../context.js';
import { staleRowsOf } from '../execute/look-ahead.js';
import { type Outcome, outcomeOf } from '../outcome.js';
import { refile } from '../propose/refile.js';
import { WriteRefusal } from '../write-refusal.js';
import { whyNotAllowed } from './authority.js';
import { asReviewError, ReviewError } from './review-error.js';
import { memberOf, type Reviewer } from './reviews.js';
import type { StaleRow } from './set-view.js';

const STALE: readonly (Outcome['code'] | undefined)[] = [
  'row-changed',
  'row-missing',
  'source-changed',
  'condition-failed',
];

const REFILED = 'It was filed again, from the rows as they are now.';

async function findOwn(
  { gate, queue }: WriteContext,
  tenantId: string,
  entryId: string,
): Promise<[EntryView, WriteAttachment] | null> {
  const view = await gate.find(entryId, { tenantId });
  if (!view || isTombstone(view) || view.labels.queue !== queue) return null;
  const attachment = readAttachment(view.attachment);
  return attachment && [view, attachment];
}

export async function staleRowsNow(
  context: WriteContext,
  tenant: string,
  entryId: string,
): Promise<StaleRow[] | null> {
  const found = await findOwn(context, tenant, entryId);
  return found && staleRowsOf(context, found[0].entry, found[1]);
}

function whyNoRefiling(view: EntryView, { undoes }: WriteAttachment): string | null {
  const { status, execution, decision } = view.entry;
  if (undoes !== null)
    return 'An undo puts back only what is as its write left it. Have the change proposed instead.';
  // The last is a filing that was cut short.
  const isOpen =
    status === 'pending' ||
    (execution === 'failed' && STALE.includes(outcomeOf(view)?.code)) ||
    (status === 'withdrawn' && decision?.reason === REFILED);
  return isOpen
    ? null
    : 'Only an entry that waits, or that failed because its rows had changed, is filed again.';
}

export async function refileFor(context: WriteContext, reviewer: Reviewer, entryId: string): Promise<string> {
  try {
    if (reviewer.role === 'agent')
      throw new ReviewError(
        'decision-unauthorized',
        "This is an agent's token. Reviewing needs a reviewer's.",
      );
    const found = await findOwn(context, reviewer.tenant, entryId);
    if (!found) throw new ReviewError('entry-not-found', 'This gateway has no such entry.');
    const [view, attachment] = found;
    const principal = memberOf(reviewer);
    const denied = whyNotAllowed(principal, 'resubmit', attachment, view.labels.proposer);
    if (denied !== null) throw new ReviewError('decision-unauthorized', denied);
    const { status, lineage } = view.entry;
    if (lineage.supersededBy !== null && status !== 'expired') return lineage.supersededBy;
    const impossible = whyNoRefiling(view, attachment);
    if (impossible !== null) throw new ReviewError('refile-impossible', impossible);
    // Withdrawn first, so that it and its successor cannot both be approved.
    return await refile(context, view, attachment, async () =>
      status === 'pending'
        ? context.gate.withdraw(entryId, { reason: REFILED }, { tenantId: reviewer.tenant, principal })
        : null,
    );
  } catch (error) {
    if (!(error instanceof WriteRefusal)) throw asReviewError(error);
    throw new ReviewError('refile-impossible', `It cannot be filed again. ${error.message}`, {
      refusal: error.code,
    });
  }
}
