import { z } from 'zod';
import { OUTCOMES } from '../../docket/search/search.js';
import { STATUSES } from '../../protocol/entry.js';
import type { Counts, EntryPage } from '../api-types.js';
import { instant, pageSize, type Route, route } from './route.js';

const filter = z.object({
  write: z.string().optional().describe("A declared write's name"),
  proposer: z.string().optional(),
});

export const LIST_ROUTES: readonly Route[] = [
  route({
    method: 'GET',
    path: '/api/entries',
    access: 'reviewer',
    operationId: 'listEntries',
    summary: "A page of the tenant's entries, in order of filing",
    query: filter.extend({
      status: z.enum(STATUSES).optional(),
      outcome: z
        .enum(OUTCOMES)
        .optional()
        .describe('settled is any of the others; applied leaves out undone'),
      search: z.string().optional().describe("Words that are all in the entry's labels, keys or values"),
      from: instant.optional().describe('Filed at this instant or later'),
      before: instant.optional().describe('Filed before this instant'),
      order: z.enum(['oldest', 'newest']).default('oldest'),
      limit: pageSize,
      cursor: z.string().optional(),
    }),
    answer: 'EntryPage',
    async handle({
      site,
      caller,
      query: { order, search, outcome, from, before, ...query },
    }): Promise<EntryPage> {
      const { items, cursor } = await site.reviews.list(caller, {
        ...query,
        search: { text: search, outcome, filedFrom: from, filedBefore: before },
        newestFirst: order === 'newest',
      });
      return { items, cursor };
    },
  }),
  route({
    method: 'GET',
    path: '/api/counts',
    access: 'reviewer',
    operationId: 'countEntries',
    summary: 'How many entries are waiting',
    query: filter,
    answer: 'Counts',
    handle: async ({ site, caller, query }): Promise<Counts> => ({
      pending: await site.reviews.count(caller, { ...query, status: 'pending' }),
    }),
  }),
];
