import { z } from 'zod';
import type { AuditSummary } from '../api-types.js';
import { HttpError } from '../http/http-error.js';
import { instant, route } from './route.js';

const WEEK_MS = 7 * 86_400_000;
const MOST_TABLES = 200;
const MOST_READERS = 20;

const moment = instant.transform((text) => new Date(text)).optional();

export const SUMMARY_ROUTE = route({
  method: 'GET',
  path: '/api/summary',
  access: 'reviewer',
  operationId: 'summariseLog',
  summary: "The tenant's part of the audit log in figures: reads, refusals and approvals",
  query: z.object({
    from: moment.describe('At this instant or later. A week ago by default'),
    before: moment.describe('Before this instant'),
  }),
  answer: 'AuditSummary',
  async handle({ c, site: { storage, clock }, caller: { tenant }, query }): Promise<AuditSummary> {
    const { before: until, from = new Date((until ?? clock.now()).getTime() - WEEK_MS) } = query;
    if (until && until <= from)
      throw new HttpError(400, 'invalid-request', 'before must be later than from.');
    const { summarise } = await import('../../audit/summary/summarise.js');
    const { signal } = c.req.raw;
    const summary = await summarise(storage.audit, { tenant, from, until, signal }).catch(
      (error: unknown) => {
        throw signal.aborted ? new HttpError(400, 'invalid-request', 'The request was given up.') : error;
      },
    );
    const tables = summary.tables
      .slice(0, MOST_TABLES)
      .map((table) => ({ ...table, readers: table.readers.slice(0, MOST_READERS) }));
    return { ...summary, tables };
  },
});
