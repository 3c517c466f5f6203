import { createHmac } from 'node:crypto';
import { secureUrl } from '../../common/secure-url.js';
import { messageOf, SetupError } from '../../common/setup-error.js';

export const ANSWER_WITHIN_MS = 10_000;
const SHORTEST_KEY = 16;

/** The URL is a credential too, so no message quotes it. */
export interface Receiver {
  readonly url: string;
  readonly key: Buffer;
}

export interface Failure {
  readonly cause: string;
  /** Null where there was no answer. */
  readonly status: number | null;
  readonly retryAfterMs: number | null;
}

/** It is seconds, or a date by the receiver's own clock. */
function retryAfterMs(headers: Headers, now: Date): number | null {
  const given = headers.get('retry-after') ?? '';
  const ms = /^\d+(\.\d+)?$/.test(given)
    ? Number(given) * 1000
    : Date.parse(given) - (Date.parse(headers.get('date') ?? '') || now.getTime());
  return ms > 0 ? ms : null;
}

export function receiverOf(given: string, secret = ''): Receiver {
  const url = secureUrl(given, '--webhook-url');
  const text = secret.trim();
  const key = text.startsWith('whsec_')
    ? Buffer.from(text.slice('whsec_'.length), 'base64')
    : Buffer.from(text);
  if (key.length < SHORTEST_KEY)
    throw new SetupError(
      `A webhook is signed, so it needs a --webhook-secret of ${SHORTEST_KEY} bytes or more, such as whsec_ followed by the output of "openssl rand -base64 32".`,
    );
  return { url: url.href, key };
}

/** Signs as Standard Webhooks does. Null if the receiver took it. */
export async function post(
  { url, key }: Receiver,
  id: string,
  body: string,
  now: Date,
  cutOff: AbortController,
): Promise<Failure | null> {
  const timestamp = String(Math.floor(now.getTime() / 1000));
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  const deadline = setTimeout(() => cutOff.abort(new Error('no answer in time')), ANSWER_WITHIN_MS);
  try {
    const response = await fetch(url, {
      method: 'POST',
      body,
      headers: {
        'Content-Type': 'application/json',
        'Webhook-Id': id,
        'Webhook-Timestamp': timestamp,
        'Webhook-Signature': `v1,${signature}`,
      },
      redirect: 'manual',
      signal: cutOff.signal,
    });
    await response.body?.cancel();
    if (response.ok) return null;
    const { status, headers } = response;
    return { cause: `status ${status}`, status, retryAfterMs: retryAfterMs(headers, now) };
  } catch (error) {
    return { cause: messageOf((error as Error).cause ?? error), status: null, retryAfterMs: null };
  } finally {
    clearTimeout(deadline);
  }
}
