// What a card shows beyond the entry itself.
import { z } from 'zod';
import { MOST_ROWS } from '../../contract/declared-write.js';
import { type Now, nowOf } from '../../writes/review/now.js';
import { ReviewError } from '../../writes/review/review-error.js';
import { rowsCsv, stepWithRows } from '../../writes/review/rows-csv.js';
import { logFailure } from '../log.js';
import { idOf, type Route, route } from './route.js';

const rowsFilter = z.object({
  step: z.string().optional().describe('Needed only where several steps have many rows'),
  search: z.string().max(1000).optional().describe('Text to find in a key, a label or a value'),
  only: z.enum(['stale', 'left-out', 'corrected']).optional(),
  rows: z
    .string()
    .regex(/^\d{1,5}(?:,\d{1,5})*$/, 'expected row numbers, as in 3,17')
    .describe('Row numbers, separated by commas')
    .transform((list) => list.split(',').map(Number))
    .optional(),
});

export const CARD_ROUTES: readonly Route[] = [
  route({
    method: 'GET',
    path: '/api/entries/:id/rows',
    access: 'reviewer',
    operationId: 'listRows',
    summary: "A page of a change set's rows",
    query: rowsFilter.extend({
      offset: z.coerce.number().int().min(0).default(0),
      limit: z.coerce.number().int().min(1).max(MOST_ROWS).default(100),
    }),
    answer: 'RowsPage',
    handle: ({ c, site, caller, query }) => site.reviews.rows(caller, idOf(c), query),
  }),
  route({
    method: 'GET',
    path: '/api/entries/:id/rows.csv',
    access: 'reviewer',
    operationId: 'downloadRows',
    summary: "All of a step's rows, as a file that is safe to open in a spreadsheet",
    query: rowsFilter,
    answer: 'csv',
    async handle({ c, site, caller, query }) {
      const { rows } = await site.reviews.rows(caller, idOf(c), { ...query, limit: MOST_ROWS });
      const view = await site.reviews.get(caller, idOf(c));
      const step = stepWithRows(view, query.step);
      const name = [view.write, step.name, view.entryId.slice(0, 8)].filter(Boolean).join('-');
      return c.newResponse(rowsCsv(step, rows), 200, {
        'Content-Type': 'text/csv; charset=utf-8',
        'Content-Disposition': `attachment; filename="${name.replace(/[^\w-]/g, '_')}.csv"`,
      });
    },
  }),
  route({
    method: 'GET',
    path: '/api/entries/:id/now',
    access: 'reviewer',
    operationId: 'checkEntry',
    summary: "Which of a waiting entry's rows have changed since, and what else waits for them",
    answer: 'Now',
    async handle({ c, site, caller }): Promise<Now> {
      const others = await site.reviews.othersWaiting(caller, idOf(c));
      if (!others) return nowOf(null, { others: [], otherCount: 0 });
      // A database that is down is no reason to hide the other entries.
      const stale = await site
        .shown?.()
        .writes?.staleRows(caller.tenant, idOf(c))
        .catch((error: unknown) => logFailure(site.log, error));
      return nowOf(stale ?? null, others);
    },
  }),
  route({
    method: 'POST',
    path: '/api/entries/:id/refile',
    access: 'reviewer',
    operationId: 'refile',
    summary: 'File a stale entry again from its rows as they are now; answers with the new entry',
    answer: 'Entry',
    async handle({ c, site, caller }) {
      const writes = site.shown?.().writes;
      if (writes) return site.reviews.get(caller, await writes.refile(caller, idOf(c)));
      await site.reviews.get(caller, idOf(c));
      throw new ReviewError(
        'no-gateway',
        'This inbox cannot read the database. Use the inbox of a running gateway, or have the agent propose the write again.',
      );
    },
  }),
];
