import type { WriteStatus } from '../../writes/write-status.js';

const AGAIN = 'To propose it again on purpose, send a new request_id.';

/** It opens the answer to a call that found its own entry. */
export const NOTHING_NEW =
  'Nothing new was filed: this same call was already filed. To file it anew on purpose, send a new request_id. Of the earlier entry: ';

function pendingText({ approvals, expiresAt, outdated }: WriteStatus, where: string): string {
  if (outdated)
    return `Nothing has changed. The contract was edited, and this entry can no longer be approved: withdraw it. ${AGAIN}`;
  const who = approvals
    ? `It needs ${approvals.required} approvals and has ${approvals.given}`
    : 'A person must approve it';
  return `Nothing has changed yet. ${who}; it expires at ${expiresAt}. Tell the user that it is waiting, and use get_write_status to learn the outcome.\nWhere a person can review it: ${where}`;
}

function approvedText(status: WriteStatus): string {
  const { execution, standingOrder, failure, alteredByDatabase, leftOut, correctedRows, failedRows } = status;
  const changes = [
    leftOut && `${leftOut.count} of its rows left out`,
    correctedRows && `${correctedRows.count} of its rows corrected`,
  ].filter(Boolean);
  const approved = standingOrder
    ? `Standing Order ${standingOrder} approved it`
    : `It was approved${changes.length > 0 ? ` with ${changes.join(' and ')}` : ''}`;
  if (failure?.code === 'call-interrupted')
    return `${approved}, but it failed. ${failure.message} Tell the user, who must check the data.`;
  const altered = alteredByDatabase
    ? ` The database stored another value for ${alteredByDatabase.join(', ')}.`
    : '';
  if (execution === 'executed') return `${approved}, and it has been executed, once.${altered}`;
  if (execution === 'failed')
    return [
      `${approved}, but it failed, and nothing was written.`,
      failure?.message,
      failedRows && 'See failedRows.',
      AGAIN,
    ]
      .filter(Boolean)
      .join(' ');
  return `${approved}, but it is not yet known to have run: use get_write_status to learn the outcome.`;
}

/** What became of an entry, and what the agent should do next. */
export function statusText(status: WriteStatus, whereToReview: string): string {
  if (status.resubmittedAs && status.status !== 'expired')
    return `Nothing was written, and a reviewer filed it again from the rows as they are now. Ask get_write_status about ${status.resubmittedAs}.`;
  switch (status.status) {
    case 'pending':
      return pendingText(status, whereToReview);
    case 'approved':
      return approvedText(status);
    case 'rejected':
      return 'A reviewer rejected it, and nothing was written. Do not propose it again unchanged.';
    case 'withdrawn':
      return `It was withdrawn, and nothing was written. ${AGAIN}`;
    case 'expired':
      return status.resubmittedAs
        ? `It expired, and a reviewer resubmitted it. Ask get_write_status about ${status.resubmittedAs}.`
        : `It expired with no decision, and nothing was written. ${AGAIN}`;
  }
}
