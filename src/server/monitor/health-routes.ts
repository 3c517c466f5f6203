import { z } from 'zod';
import { type Route, route } from '../api/route.js';
import { HttpError } from '../http/http-error.js';
import { proofOf } from '../inbox/find-inbox.js';

const docketIsDown = (): HttpError => new HttpError(503, 'docket-unavailable', 'The Docket is unavailable.');

export const HEALTH_ROUTES: readonly Route[] = [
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
    async handle({ site: { storage, origin, health }, query: { challenge } }) {
      if (!(await health.docket())) throw docketIsDown();
      if (challenge === undefined) return { status: 'ok' };
      const own = (await storage.inboxes.list()).find((inbox) => inbox.origin === origin);
      return { status: 'ok', proof: own && proofOf(own, challenge) };
    },
  }),
  route({
    method: 'GET',
    path: '/readyz',
    access: 'public',
    operationId: 'checkReadiness',
    summary: 'Whether the Docket and the database both answer; 503 if not',
    answer: 'Health',
    async handle({ site: { health } }) {
      const [docket, database] = await Promise.all([health.docket(), health.database()]);
      if (!docket) throw docketIsDown();
      if (!database) throw new HttpError(503, 'database-unavailable', 'The database is unavailable.');
      return { status: 'ok' };
    },
  }),
];
