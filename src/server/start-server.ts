import { getRequestListener } from '@hono/node-server';
import type { CallersSection } from '../contract/access-section.js';
import { createAuthenticator } from '../identity/authenticate.js';
import { createReviews } from '../writes/review/reviews.js';
import { LiveEventHub } from './api/live-events.js';
import { createApp } from './app.js';
import { drain, listen } from './http/listen.js';
import { RateLimits } from './http/rate-limits.js';
import { shutdownTimes } from './limits.js';
import { createMcpEndpoint } from './mcp/endpoint.js';
import { watchHealth } from './monitor/health.js';
import type { ServerOptions, Site } from './site.js';

export interface RunningServer {
  /** The one that links name. */
  readonly origin: string;
  /** Where it listens. */
  readonly localOrigin: string;
  /** The Docket and the gateway stay open. */
  close(): Promise<void>;
}

export async function startServer(
  options: ServerOptions,
  host: string,
  port: number,
): Promise<RunningServer> {
  const { storage, clock, limits, gateway, oidc } = options;
  const callers = (): CallersSection | undefined => gateway?.current.contract.callers;
  // The origin is known once the server listens, which is before either asks for it.
  const authenticate = await createAuthenticator({
    tokens: storage.tokens,
    oidc,
    callers,
    clock,
    origin: () => origin,
  });
  const issuerSignIn = oidc?.client
    ? await (await import('../identity/issuer-sign-in.js')).openIssuerSignIn(oidc, oidc.client, {
        clock,
        callers,
        redirectUri: () => `${origin}/sign-in`,
      })
    : null;
  const health = watchHealth(options);
  const metrics = options.metricsToken
    ? (await import('./monitor/metrics.js')).openMetrics(options, health)
    : null;
  const events = new LiveEventHub(clock);
  const unsubscribe = await storage.subscribe((change) => events.publish(change));
  const { server, origin: localOrigin } = await listen(host, port).catch((error: unknown) => {
    unsubscribe();
    throw error;
  });

  const origin: string = options.publicUrl ?? localOrigin;
  const rates = new RateLimits(limits.rateLimit, clock);
  const site: Site = {
    ...options,
    origin,
    authenticate,
    issuerSignIn,
    health,
    metrics,
    events,
    rates,
    reviews: createReviews(options),
  };
  const mcp = gateway && createMcpEndpoint(site, gateway);
  server.on('request', getRequestListener(createApp(site, mcp).fetch));

  return {
    origin,
    localOrigin,
    async close() {
      unsubscribe();
      events.close();
      mcp?.endStreams();
      const cutOff = await drain(server, shutdownTimes(limits.shutdownSeconds).requestsMs);
      if (cutOff > 0) options.log.warn({ cutOff }, 'Requests that were still under way have been cut off.');
      await mcp?.close();
    },
  };
}
