import { identify } from '../http/admit.js';
import { HEALTH_ROUTES } from '../monitor/health-routes.js';
import { CARD_ROUTES } from './card-routes.js';
import { CONTRACT_ROUTE } from './contract-route.js';
import { ENTRY_ROUTES } from './entry-routes.js';
import { ISSUER_ROUTES } from './issuer-routes.js';
import { LIST_ROUTES } from './list-routes.js';
import { LOG_ROUTE } from './log-route.js';
import { type Route, route } from './route.js';
import { SESSION_ROUTES } from './session-routes.js';
import { SUMMARY_ROUTE } from './summary-route.js';

export const ROUTES: readonly Route[] = [
  ...SESSION_ROUTES,
  ...ISSUER_ROUTES,
  ...LIST_ROUTES,
  ...ENTRY_ROUTES,
  ...CARD_ROUTES,
  route({
    method: 'GET',
    path: '/api/events',
    access: 'reviewer',
    operationId: 'watchEntries',
    summary: "Server-sent events: ready, then entry for each change to the tenant's entries, and signed-out",
    answer: 'events',
    handle({ c, site, caller }) {
      // A HEAD's body is never read, so its stream would never be closed.
      const stream = c.req.method === 'HEAD' ? null : site.events.open(caller, () => identify(c, site));
      return c.newResponse(stream, 200, { 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' });
    },
  }),
  LOG_ROUTE,
  SUMMARY_ROUTE,
  CONTRACT_ROUTE,
  route({
    method: 'GET',
    path: '/api/openapi.json',
    access: 'public',
    operationId: 'describeApi',
    summary: 'This description',
    answer: 'OpenApi',
    handle: async ({ site }) => (await import('./openapi.js')).describeApi(ROUTES, site.origin),
  }),
  ...HEALTH_ROUTES,
];
