import type { MiddlewareHandler } from 'hono';
import { routePath } from 'hono/route';
import type { Logger } from 'pino';
import type { Env } from './context.js';

/** One line for each request. It names the route and not the URL, which is the caller's text and may hold anything. */
export function requestLog(log: Logger): MiddlewareHandler<Env> {
  return async (c, next) => {
    const start = performance.now();
    await next();
    const { identity, tool, code } = c.var;
    const { status } = c.res;
    const line = {
      method: c.req.method,
      route: routePath(c),
      status,
      code,
      ms: Math.round(performance.now() - start),
      tenant: identity?.tenant,
      caller: identity?.name,
      tool,
    };
    log[identity || status >= 400 ? 'info' : 'debug'](line, 'request');
  };
}
