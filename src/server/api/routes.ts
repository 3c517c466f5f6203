import { z } from 'zod';
import { identify } from '../http/admit.js';
import { HttpError } from '../http/http-error.js';
import { proofOf } from '../inbox/find-inbox.js';
import { CARD_ROUTES } from './card-routes.js';
import { CONTRACT_ROUTE } from './contract-route.js';
import { ENTRY_ROUTES } from './entry-routes.js';
import { LIST_ROUTES } from './list-routes.js';
import { LOG_ROUTE } from './log-route.js';
import { type Route, route } from './route.js';
import { SESSION_ROUTES } from './session-routes.js';

export const ROUTES: readonly Route[] = [
  ...SESSION_ROUTES,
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
  route({
    method: 'GET',
    path: '/healthz',
    access: 'public',
    operationId: 'checkHealth',
    summary: 'Whether the server is up and its Docket answers; 503 if not',
    query: z.object({
      challenge: z
        .string()
        .max(100)
        .optional()
        .describe('How "countersign inbox" knows the inbox of its Docket'),
    }),
    answer: 'Health',
    async handle({ site: { storage, origin }, query: { challenge } }) {
      if (!(await storage.healthy()))
        throw new HttpError(503, 'docket-unavailable', 'The Docket is unavailable.');
      if (challenge === undefined) return { status: 'ok' };
      const own = (await storage.inboxes.list()).find((inbox) => inbox.origin === origin);
      return { status: 'ok', proof: own && proofOf(own, challenge) };
    },
  }),
];
