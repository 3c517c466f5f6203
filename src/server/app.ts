import { Hono } from 'hono';
import { ROUTES } from './api/routes.js';
import type { Env } from './http/context.js';
import { errorResponse, HttpError } from './http/http-error.js';
import { requestLog } from './http/request-log.js';
import { sameOrigin } from './http/same-origin.js';
import { addPages } from './inbox/pages.js';
import { addDiscovery } from './mcp/discovery.js';
import type { McpEndpoint } from './mcp/endpoint.js';
import type { Site } from './site.js';

export function createApp(site: Site, mcp: McpEndpoint | undefined): Hono<Env> {
  const app = new Hono<Env>();
  app.use(requestLog(site.log), sameOrigin(site));
  if (mcp) app.on(['POST', 'GET', 'DELETE'], '/mcp', mcp.serve);
  if (site.gateway) addDiscovery(app, site, site.gateway);
  for (const { method, path, serve } of ROUTES) app.on(method, path, (c) => serve(c, site));
  addPages(app);
  const notFound = new HttpError(404, 'not-found', 'There is no such route. /api/openapi.json lists them.');
  return app
    .notFound((c) => errorResponse(c, notFound, site.log))
    .onError((error, c) => errorResponse(c, error, site.log));
}
