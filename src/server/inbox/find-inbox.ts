import { createHmac, randomUUID } from 'node:crypto';
import type { Inbox, Inboxes } from '../../stores/inboxes.js';

const PATIENCE_MS = 5000;

/** Only a server that can read the Docket can give it. */
export const proofOf = ({ secret }: Inbox, challenge: string): string =>
  createHmac('sha256', secret).update(challenge).digest('hex');

/** Another program may have the port by now, and a sign-in link must never be pointed at it. */
export async function isRunning(inbox: Inbox): Promise<boolean> {
  const challenge = randomUUID();
  try {
    const response = await fetch(`${inbox.origin}/healthz?challenge=${challenge}`, {
      signal: AbortSignal.timeout(PATIENCE_MS),
      redirect: 'error',
      headers: { Connection: 'close' },
    });
    return Reflect.get(Object(await response.json()), 'proof') === proofOf(inbox, challenge);
  } catch {
    return false;
  }
}

/** The origin of the Docket's running inbox: of several, the last to start. */
export async function findInbox(inboxes: Inboxes): Promise<string | null> {
  for (const inbox of await inboxes.list()) if (await isRunning(inbox)) return inbox.origin;
  return null;
}
