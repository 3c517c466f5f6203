// The terminal holds only the Docket. What needs the database is asked of the gateway that serves its inbox.
import type { ErrorBody } from '../../server/api-types.js';
import { findInbox } from '../../server/inbox/find-inbox.js';
import type { Storage } from '../../stores/storage.js';
import { ReviewError, type ReviewErrorCode } from '../../writes/review/review-error.js';

const PATIENCE_MS = 60_000;

/** The token goes only to a server which has proved that it reads this Docket. */
export async function askGateway<Answer>(
  { inboxes }: Storage,
  token: string,
  method: 'GET' | 'POST',
  path: string,
): Promise<Answer> {
  const origin = await findInbox(inboxes);
  if (!origin)
    throw new ReviewError(
      'no-gateway',
      'No gateway is running for this Docket. Start "countersign serve", or your MCP client.',
    );
  const response = await fetch(`${origin}/api/${path}`, {
    method,
    headers: { Authorization: `Bearer ${token.trim()}`, Connection: 'close' },
    redirect: 'error',
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => null);
  const body: unknown = await response?.json().catch(() => null);
  if (response?.ok && body) return body as Answer;
  const { code = 'no-gateway', message = `The gateway at ${origin} did not answer.` } =
    (body as ErrorBody | null)?.error ?? {};
  throw new ReviewError(code as ReviewErrorCode, message);
}
