import { z } from 'zod';
import { AUDIT_KINDS } from '../../audit/audit-log.js';
import type { LogPage } from '../api-types.js';
import { instant, pageSize, route } from './route.js';

const name = z.string().max(1000).optional();
const moment = instant.transform((text) => new Date(text)).optional();

export const LOG_ROUTE = route({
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
    principal: name.describe("Only this agent's or reviewer's records"),
    tool: name,
    table: name.describe('With or without its schema'),
    rule: name.describe("A rule's name, or the code of a refusal or a warning"),
    from: moment.describe('At this instant or later'),
    before: moment.describe('Before this instant'),
    limit: pageSize,
    cursor: z
      .string()
      .regex(/^\d{1,15}$/, 'expected the cursor of an earlier page')
      .transform(Number)
      .optional(),
  }),
  answer: 'LogPage',
  async handle({ site, caller: { tenant }, query: { kind, before, cursor, ...filters } }): Promise<LogPage> {
    const query = { ...filters, tenant, kinds: kind, until: before, before: cursor };
    const { items, next } = await site.storage.audit.list(query);
    return { items, cursor: next === null ? null : String(next) };
  },
});
