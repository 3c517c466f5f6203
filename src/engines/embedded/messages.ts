// What the gateway and an engine's process say to each other. Each request has one reply, which bears its number.
import type { EngineFault } from '../engine-error.js';

export interface Watch {
  /** The gateway's process id. */
  readonly gateway: number;
  /** The folder of a throwaway database, which the process removes if the gateway dies. */
  readonly scratch: string | null;
  /** The process ends itself once it has grown by more. Null is no cap. */
  readonly capBytes: number | null;
}

export type CallsOf<Calls> = Record<keyof Calls, (request: never) => unknown>;

export type Request = [id: number, name: string, request: unknown];

export type Failure = { readonly fault: EngineFault | 'setup'; readonly message: string };

export type Reply = [id: number, failure: Failure | null, value?: unknown];

/** The pipe on which the watchdog says how much its process has grown, in a line of bytes. */
export const GROWTH_PIPE = 4;
