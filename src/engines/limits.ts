import type { CallOptions, ReadOptions } from './engine.js';

/** Unless the URL says otherwise. A hosted database that has gone to sleep takes a while to wake. */
export const CONNECT_TIMEOUT_MS = 30_000;

/** How long a server is asked to stop a query. */
export const CANCEL_TIMEOUT_MS = 5000;

/** How long a write waits for another's lock before it fails as a `conflict`. */
export const LOCK_TIMEOUT_MS = 10_000;

/** What the queries of an embedded engine may take together. */
export const DEFAULT_MEMORY_MB = 1024;
export const LEAST_MEMORY_MB = 128;

export const EMBEDDED_READERS = 5;
export const SERVER_READERS = 10;
export const SERVER_WRITERS = 4;

/** Of a pool of readers, one is the gateway's own, so that no query holds up a check of the schema. */
export const forCallers = (connections: number): number => Math.max(1, connections - 1);

/** How long a server waits in mid-transaction for a gateway that may have vanished. */
export const VANISHED_MS = 55_000;

/** For the gateway's own statements: the catalog, and each step of a write. */
export const OWN_CALL: CallOptions = { timeoutMs: 60_000 };

export type Caps = Pick<ReadOptions, 'maxRows' | 'maxBytes'>;

export const UNCAPPED: Caps = { maxRows: Infinity, maxBytes: Infinity };

/** The most that a timer or a server's timeout setting can hold. */
export const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/** The server's own timeout. It ends a query whose gateway has died, so it comes just after ours. */
export const backstopMs = ({ timeoutMs }: CallOptions): number =>
  Math.min(Math.ceil(timeoutMs) + 1000, LONGEST_TIMEOUT_MS);

/**
 * Drivers buffer a whole row before they show it, so a giant value can be caught only on the socket.
 * No result within the byte cap takes this many bytes on the wire.
 */
export const wireLimit = ({ maxBytes }: Caps): number => 5 * maxBytes + 2 ** 20;
