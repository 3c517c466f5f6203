import { z } from 'zod';
import { isPlainObject } from '../../common/json.js';
import { MOST_ROWS } from '../../contract/declared-write.js';
import type { Amendments } from '../../protocol/entry.js';
import { idOf, type Route, route } from './route.js';

const optionalText = z
  .string()
  .nullish()
  .transform((text) => text ?? undefined);

// The gate checks the values. A copy made here would silently lose a field named `__proto__`.
const amendments = z
  .custom<Amendments>((value) => typeof value === 'object' && !Array.isArray(value), 'expected an object')
  .meta({
    type: 'object',
    description: 'By field. null leaves the field out of the write, and {"$null": true} sets it to NULL.',
  });

const rowValues = z
  .custom<Amendments>((value) => isPlainObject(value), 'expected an object')
  .meta({ type: 'object', description: 'By column. null sets NULL.' });

export const ENTRY_ROUTES: readonly Route[] = [
  route({
    method: 'GET',
    path: '/api/entries/:id',
    access: 'reviewer',
    operationId: 'getEntry',
    summary: 'One entry, with its evidence',
    answer: 'Entry',
    handle: ({ c, site, caller }) => site.reviews.get(caller, idOf(c)),
  }),
  route({
    method: 'POST',
    path: '/api/entries/:id/decision',
    access: 'reviewer',
    operationId: 'decide',
    summary: 'Approve, correct and approve, or reject',
    // Strict, so that a misspelt `amendments` does not approve the uncorrected write.
    body: z.strictObject({
      decision: z.enum(['approve', 'reject']),
      amendments: amendments.nullish().transform((given) => given ?? undefined),
      corrections: z
        .array(z.strictObject({ step: z.string().nullish(), row: z.int().min(1), values: rowValues }))
        .max(MOST_ROWS)
        .optional()
        .describe('Of a step with many rows'),
      leaveOut: z.array(z.int().min(1)).max(MOST_ROWS).optional().describe('Rows of a set that has one step'),
      reason: optionalText.describe('The agent is told it'),
      hash: optionalText.describe('Of the entry as the reviewer saw it'),
    }),
    answer: 'Entry',
    handle: ({ c, site, caller, body }) => site.reviews.decide(caller, idOf(c), body),
  }),
  route({
    method: 'POST',
    path: '/api/entries/:id/withdraw',
    access: 'reviewer',
    operationId: 'withdraw',
    summary: 'Take back a pending entry',
    body: z.strictObject({ reason: z.string() }),
    answer: 'Entry',
    handle: ({ c, site, caller, body }) => site.reviews.withdraw(caller, idOf(c), body.reason),
  }),
  route({
    method: 'POST',
    path: '/api/entries/:id/resubmit',
    access: 'reviewer',
    operationId: 'resubmit',
    summary: 'File an expired entry again, with its late corrections; answers with the new entry',
    answer: 'Entry',
    handle: ({ c, site, caller }) => site.reviews.resubmit(caller, idOf(c)),
  }),
  route({
    method: 'POST',
    path: '/api/entries/:id/undo',
    access: 'reviewer',
    operationId: 'undo',
    summary: 'File the inverse of an executed entry; answers with the new entry',
    body: z.strictObject({ reason: optionalText }),
    answer: 'Entry',
    handle: ({ c, site, caller, body }) => site.reviews.undo(caller, idOf(c), body.reason),
  }),
];
