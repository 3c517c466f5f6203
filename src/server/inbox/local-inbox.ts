import { setTimeout as sleep } from 'node:timers/promises';
import type { Inbox } from '../../stores/inboxes.js';
import { LOOPBACK, PortUnavailable } from '../http/listen.js';
import { logFailure } from '../log.js';
import type { ServerOptions } from '../site.js';
import { type RunningServer, startServer } from '../start-server.js';
import { isRunning } from './find-inbox.js';

const RETRY_MS = 500;

export interface LocalInbox {
  readonly origin: string;
  close(): Promise<void>;
}

const localOrigin = (port: number): string => new URL(`http://${LOOPBACK}:${port}`).origin;
const portOf = ({ origin }: Pick<Inbox, 'origin'>): number => Number(new URL(origin).port || 80);

/**
 * The inbox that the processes of one Docket share on one machine. The Docket remembers its port, so links
 * outlive a restart. One process serves it, and the others wait to take the port when that one exits.
 */
export async function openLocalInbox(options: ServerOptions, port?: number): Promise<LocalInbox> {
  const { inboxes } = options.storage;
  const last = (await inboxes.list()).find(({ kind }) => kind === 'local');
  const wanted = port ?? (last ? portOf(last) : 0);
  if (wanted !== 0) {
    // Announced first, so that a process which starts at the same moment can recognise this one.
    const inbox = await inboxes.announce(localOrigin(wanted), 'local');
    const joined = await join(options, inbox);
    if (joined) return joined;
    await inboxes.forget(inbox.origin);
  }

  const server = await startServer(options, LOOPBACK, 0);
  try {
    // Of those that start together, only the first is announced, so that no other follows a loser.
    const first = port === undefined ? await inboxes.nominate(server.origin) : null;
    const joined = first && first.origin !== server.origin && (await join(options, first));
    if (joined) await server.close();
    else await inboxes.announce(server.origin, 'local');
    return joined || server;
  } catch (error) {
    await server.close();
    throw error;
  }
}

/** Null if something other than this Docket's inbox has the port. */
async function join(options: ServerOptions, inbox: Inbox): Promise<LocalInbox | null> {
  const take = (): Promise<RunningServer | null> =>
    startServer(options, LOOPBACK, portOf(inbox)).catch((error: unknown) =>
      error instanceof PortUnavailable ? null : Promise.reject(error),
    );
  const server = await take();
  if (server) return server;
  // Its holder may have exited between the two tries.
  if (!(await isRunning(inbox))) return take();

  const stopping = new AbortController();
  const standBy = async (): Promise<RunningServer | null> => {
    while (await sleep(RETRY_MS, true, { signal: stopping.signal }).catch(() => false)) {
      const taken = await take().catch((error: unknown) => logFailure(options.log, error));
      if (taken) return taken;
    }
    return null;
  };
  const successor = standBy();
  return {
    origin: inbox.origin,
    async close() {
      stopping.abort();
      await (await successor)?.close();
    },
  };
}
