import type { Notice } from '../../stores/outbox.js';
import type { ReviewView } from '../../writes/review/review-view.js';
import { entryLink } from '../links.js';

/** All that a message may use of an entry. Values, keys and reasons stay behind the sign-in. */
export type Subject = Pick<ReviewView, 'write' | 'proposer' | 'expiresAt'>;

/** Slack reads `<…>` as a link or a mention. */
const escaped = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function newsOf({ kind, status, execution }: Notice, { expiresAt }: Subject): string {
  if (kind === 'expiring') return `is still waiting, and expires at ${expiresAt.slice(11, 16)} UTC`;
  if (kind === 'reported') return execution === 'executed' ? 'was applied' : 'was approved but failed';
  if (status === 'pending') return 'is waiting for review';
  if (status === 'expired') return 'expired with no decision';
  return kind === 'filed' && status === 'approved' ? 'was approved by a Standing Order' : `was ${status}`;
}

/** Slack shows `text`. A program reads `countersign`. */
export function messageOfNotice(notice: Notice, subject: Subject, origin: string | null): string {
  const { kind: event, tenantId: tenant, entryId, status, execution } = notice;
  const { write, proposer, expiresAt } = subject;
  const url = origin && entryLink(origin, entryId);
  const sentence = `${write}${proposer ? `, proposed by ${proposer},` : ''} ${newsOf(notice, subject)}.`;
  return JSON.stringify({
    text: `${escaped(sentence)} ${url ? `<${url}|Open it>` : `Entry ${escaped(entryId)}`}`,
    unfurl_links: false,
    countersign: { version: 1, event, tenant, entryId, write, proposer, status, execution, expiresAt, url },
  });
}
