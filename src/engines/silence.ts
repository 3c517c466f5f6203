// A connection that a firewall has dropped looks just like a slow query. Only the server can tell them apart.
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** A second connection, which looks at the first one's session. */
export interface Witness {
  /** The session is gone, or has nothing to do. Null if that cannot be told from here. */
  seesIdle(): Promise<boolean | null>;
  /** Ends the session, and so frees its locks. */
  endSession(): Promise<unknown>;
  close(): Promise<void>;
}

/** A connection over a network. */
export interface Line {
  readonly socket: Socket;
  /** The socket's `bytesWritten` before the request that awaits its answer, or null if none does. */
  readonly askedAt: number | null;
  /** Null behind a pooler, whose sessions are not ours. */
  witness(): Promise<Witness | null>;
  /** Fails the request, as one that a dead connection never took. */
  cut(): void;
}

export const FIRST_LOOK_MS = 500;
const LONGEST_PAUSE_MS = 4000;
/** For an answer that was on its way when the witness looked. */
const IN_FLIGHT_MS = 250;
/** A server is idle too while a large request is still reaching it. */
const SLOWEST_BYTES_PER_MS = 20;

/** Watches a line until `isOver`, and cuts it if it is silent. `onDoubt` hears when it is, or may be. */
export async function watchLine(line: Line, isOver: () => boolean, onDoubt: () => void): Promise<void> {
  const traffic = (): number => line.socket.bytesRead + line.socket.bytesWritten;
  for (let pause = FIRST_LOOK_MS; !isOver(); pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const before = traffic();
    const isUnanswered = (): boolean => !isOver() && line.askedAt !== null && traffic() === before;
    const requestBytes = line.socket.bytesWritten - (line.askedAt ?? line.socket.bytesWritten);
    await sleep(pause + requestBytes / SLOWEST_BYTES_PER_MS, null, { ref: false });
    if (!isUnanswered()) continue;
    const witness = await line.witness().catch(() => null);
    // A witness can go silent as well.
    const patience = setTimeout(() => void witness?.close(), LONGEST_PAUSE_MS).unref();
    const isIdle = (await witness?.seesIdle().catch(() => null)) ?? null;
    if (isIdle) await sleep(IN_FLIGHT_MS);
    if (isIdle !== false && isUnanswered()) {
      onDoubt();
      if (isIdle) {
        line.cut();
        await witness?.endSession().catch(() => {});
      }
    }
    clearTimeout(patience);
    await witness?.close();
  }
}
