import type { MiddlewareHandler } from 'hono';
import { routePath } from 'hono/route';
import type { Site } from '../site.js';
import type { Env, Outcome, Served } from './context.js';

const BLOCKING = [401, 403, 413, 429];

function outcomeOf(status: number): Outcome {
  if (status < 400) return 'ok';
  return BLOCKING.includes(status) ? 'blocked' : 'error';
}

/** One line for each request. It names the route and not the URL, which is the caller's text and may hold anything. */
export function requestLog({ log, metrics }: Site): MiddlewareHandler<Env> {
  return async (c, next) => {
    const start = performance.now();
    await next();
    const { identity, code, reason, call } = c.var;
    const { status } = c.res;
    const route = routePath(c);
    const note = async (): Promise<Served> => {
      const end = (await call) ?? { outcome: outcomeOf(status), code };
      const served = { route, status, ...end, ms: performance.now() - start };
      metrics?.count(served);
      const who = { tenant: identity?.tenant, caller: identity?.name };
      const line = { method: c.req.method, ...served, ms: Math.round(served.ms), reason, ...who };
      log[identity || status >= 400 ? 'info' : 'debug'](line, 'request');
      return served;
    };
    c.set('served', note());
  };
}
