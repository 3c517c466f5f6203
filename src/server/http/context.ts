import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { Identity } from '../../identity/identity.js';

/** `blocked` is a rule or a limit refusing, and `error` is a failure, the caller's or ours. */
export type Outcome = 'ok' | 'blocked' | 'error';

/** What came of a tool's call, which the status of its request does not tell. */
export interface CallEnd {
  readonly tool: string;
  readonly outcome: Outcome;
  readonly code?: string | undefined;
}

/** What came of a request. No part of it is the caller's text. */
export interface Served extends Omit<CallEnd, 'tool'> {
  readonly route: string;
  readonly status: number;
  readonly ms: number;
  readonly tool?: string | undefined;
}

export interface Env {
  readonly Bindings: HttpBindings;
  /** What the request's line in the log says. */
  readonly Variables: {
    identity?: Identity;
    code?: string;
    /** Why a credential was refused. The caller is not told. */
    reason?: string;
    /** A call may go on after its headers are sent. Null if the request turned out to be none. */
    call?: Promise<CallEnd | null>;
    served?: Promise<Served>;
  };
}

export type Exchange = Context<Env>;
