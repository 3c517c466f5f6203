import { isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import type { Site } from '../site.js';
import type { Env } from './context.js';
import { HttpError } from './http-error.js';

/** Refuses a request that another site's page could have made a browser send. */
export function sameOrigin({ origin, allowHost = [] }: Site): MiddlewareHandler<Env> {
  const own = new URL(origin);
  const names = new Set(['localhost', own.hostname, ...allowHost]);
  return (c, next) => {
    const asked = new URL(c.req.url);
    // DNS rebinding needs a name, so any address is safe, and a load balancer's probe gets through.
    if (!names.has(asked.hostname) && !isIP(asked.hostname.replace(/^\[|\]$/g, '')))
      throw new HttpError(
        403,
        'host-not-allowed',
        'This server does not answer to that host name. Its operator can add it with --public-url or --allow-host.',
      );
    const sender = c.req.header('origin');
    // A proxy that ends TLS makes the public name look like plain HTTP.
    const isOwn = sender === origin || (sender === asked.origin && asked.host !== own.host);
    if (sender !== undefined && !isOwn)
      throw new HttpError(
        403,
        'origin-not-allowed',
        `This server takes no requests from another origin's pages. Its own is ${origin} (--public-url).`,
      );
    return next();
  };
}
