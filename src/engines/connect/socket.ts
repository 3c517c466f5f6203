import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { CONNECT_TIMEOUT_MS, LONGEST_TIMEOUT_MS } from '../limits.js';
import { UrlError } from './server-url.js';

export type Place = { readonly path: string } | { readonly host: string; readonly port: number };

export interface Dialling {
  readonly connectTimeoutMs: number;
  /** Null sends no keep-alive probes. */
  readonly keepAliveMs: number | null;
  /** Gives up, unless the session is made by then. */
  readonly signal?: AbortSignal | undefined;
}

export const KEEP_ALIVE_MS = 30_000;

// Node's 250 ms for each of a name's addresses gives up on a server that is merely far away.
const EACH_ADDRESS_MS = 2500;

/** From whichever of the two is given. Zero waits for ever. */
export function connectTimeoutMs(seconds: string | undefined, milliseconds?: string): number {
  const given = seconds === undefined ? Number(milliseconds ?? CONNECT_TIMEOUT_MS) : 1000 * Number(seconds);
  return Math.min(given || Infinity, LONGEST_TIMEOUT_MS);
}

export function portNumber(text: string | undefined, usual: number): number {
  const port = text ? Number(text) : usual;
  if (Number.isInteger(port) && port >= 1 && port <= 65535) return port;
  throw new UrlError('has a port that is not a number from 1 to 65535.');
}

/** Connects, and has `signIn` make a session of the socket in the time allowed. A failure closes the socket. */
export async function dial<Session>(
  place: Place,
  { connectTimeoutMs, keepAliveMs, signal }: Dialling,
  signIn: (socket: Socket) => Promise<Session>,
): Promise<Session> {
  signal?.throwIfAborted();
  const socket = connect({
    ...place,
    noDelay: true,
    keepAlive: keepAliveMs !== null,
    keepAliveInitialDelay: keepAliveMs ?? 0,
    autoSelectFamilyAttemptTimeout: EACH_ADDRESS_MS,
  });
  const giveUp = (): void => void socket.destroy(signal?.reason);
  signal?.addEventListener('abort', giveUp);
  let timer: NodeJS.Timeout | undefined;
  const failure = new Promise<never>((_, reject) => {
    const late = `The server gave no answer in ${connectTimeoutMs / 1000} s. To wait longer, set connect_timeout in the URL`;
    timer = setTimeout(() => reject(new Error(late)), connectTimeoutMs);
    socket.on('error', reject);
    // What the server said before it closed is the better reason, so that is given time to be heard.
    socket.on('close', () => setImmediate(reject, new Error('The server closed the connection')));
  });
  try {
    return await Promise.race([once(socket, 'connect').then(() => signIn(socket)), failure]);
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', giveUp);
  }
}
