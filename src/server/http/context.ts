import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { Identity } from '../../identity/identity.js';

export interface Env {
  readonly Bindings: HttpBindings;
  /** What the request's line in the log says. */
  readonly Variables: { identity?: Identity; tool?: string; code?: string };
}

export type Exchange = Context<Env>;
