import { Hono } from 'hono';
import { ROUTES } from './api/routes.js';
import type { Env, Exchange } from './http/context.js';
import { errorResponse, HttpError } from './http/http-error.js';
import { requestLog } from './http/request-log.js';
import { sameOrigin } from './http/same-origin.js';
import { notStored, securityHeaders } from './http/security-headers.js';
import { addPages, missingPage } from './inbox/pages.js';
import { addDiscovery } from './mcp/discovery.js';
import type { McpEndpoint } from './mcp/endpoint.js';
import { serveMetrics } from './monitor/metrics-route.js';
import { requestSpan } from './monitor/request-span.js';
import type { Site } from './site.js';

export function createApp(site: Site, mcp: McpEndpoint | undefined): Hono<Env> {
  const app = new Hono<Env>();
  if (site.traced) app.use(requestSpan);
  app.use(requestLog(site), securityHeaders(site.origin), notStored, sameOrigin(site));
  if (mcp) app.on(['POST', 'GET', 'DELETE'], '/mcp', mcp.serve);
  if (site.gateway) addDiscovery(app, site, site.gateway);
  for (const { method, path, serve } of ROUTES) app.on(method, path, (c) => serve(c, site));
  if (site.gateway) app.get('/metrics', (c) => serveMetrics(c, site));
  addPages(app);
  return app
    .notFound(async (c) => (await missingPage(c)) ?? errorResponse(c, noRoute(app, c), site.log))
    .onError((error, c) => errorResponse(c, error, site.log));
}

function noRoute({ router }: Hono<Env>, { req }: Exchange): HttpError {
  const allowed = ['GET', 'POST', 'DELETE'].filter((method) =>
    router.match(method, req.path)[0].some(([[, route]]) => route.method === method),
  );
  // A route that takes the method may still have no such file.
  if (allowed.length === 0 || allowed.includes(req.method === 'HEAD' ? 'GET' : req.method))
    return new HttpError(404, 'not-found', 'There is no such route. /api/openapi.json lists them.');
  const Allow = allowed.join(', ');
  return new HttpError(405, 'method-not-allowed', `This route takes ${Allow}.`, { Allow });
}
