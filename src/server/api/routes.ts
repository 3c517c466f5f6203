import { z } from 'zod';
import { AUDIT_KINDS } from '../../audit/audit-log.js';
import type { LogPage } from '../api-types.js';
import { identify } from '../http/admit.js';
import { HttpError } from '../http/http-error.js';
import { proofOf } from '../inbox/find-inbox.js';
import { summariseContract } from './contract-summary.js';
import { ENTRY_ROUTES } from './entry-routes.js';
import { LIST_ROUTES } from './list-routes.js';
import { pageSize, type Route, route } from './route.js';
import { SESSION_ROUTES } from './session-routes.js';

export const ROUTES: readonly Route[] = [
  ...SESSION_ROUTES,
  ...LIST_ROUTES,
  ...ENTRY_ROUTES,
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
  route({
    method: 'GET',
    path: '/api/log',
    access: 'reviewer',
    operationId: 'readLog',
    summary: "The tenant's part of the audit log, newest first",
    query: z.object({
      kind: z
        .string()
        .default('read,refusal')
        .describe(`Comma-separated, from ${AUDIT_KINDS.join(', ')}`)
        .transform((list) => list.split(','))
        .pipe(z.array(z.enum(AUDIT_KINDS))),
      principal: z.string().max(1000).optional().describe("Only this agent's or reviewer's records"),
      limit: pageSize,
      cursor: z
        .string()
        .regex(/^\d{1,15}$/, 'expected the cursor of an earlier page')
        .transform(Number)
        .optional(),
    }),
    answer: 'LogPage',
    async handle({ site, caller: { tenant }, query: { kind, principal, limit, cursor } }): Promise<LogPage> {
      const { items, next } = await site.storage.audit.list({
        tenant,
        kinds: kind,
        principal,
        limit,
        before: cursor,
      });
      return { items, cursor: next === null ? null : String(next) };
    },
  }),
  route({
    method: 'GET',
    path: '/api/contract',
    access: 'reviewer',
    operationId: 'getContract',
    summary: 'A summary of the contract, with its metric graph',
    query: z.object({ metric: z.string().optional().describe('Keep the edges nearest to this metric') }),
    answer: 'ContractSummary',
    handle({ site, query }) {
      if (site.shown) return summariseContract(site.shown, query.metric);
      throw new HttpError(404, 'no-contract', 'This inbox was started without --contract.');
    },
  }),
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
