import { z } from 'zod';
import type { AuditSummary } from '../api-types.js';

const [text, count, instant] = [z.string(), z.int(), z.iso.datetime()];
const seconds = z.number().nullable();
const listOf = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodArray<z.ZodObject<Shape>> =>
  z.array(z.object(shape));

export const auditSummary: z.ZodType<AuditSummary> = z.object({
  since: instant.nullable(),
  until: instant.nullable(),
  reads: count,
  refusals: count,
  hours: listOf({ start: instant, reads: count, refusals: count }),
  table_count: count,
  tables: listOf({
    database: text.nullable(),
    table: text,
    reads: count,
    reader_count: count,
    readers: listOf({ tenant: text, principal: text.nullable(), reads: count }),
  }),
  refused: listOf({
    kind: text,
    code: text,
    rule: text.nullable(),
    count,
    callers: count,
    message: text.nullable(),
  }),
  approvals: z.object({
    count,
    median_seconds: seconds,
    p90_seconds: seconds,
    longest_seconds: seconds,
    histogram: listOf({ under_seconds: seconds, count }),
  }),
  writes: listOf({
    tenant: text,
    tool: text,
    proposed: count,
    approved_unchanged: count,
    corrected: count,
    rejected: count,
    expired: count,
    withdrawn: count,
    by_standing_order: count,
    always_approved_unchanged: z.boolean(),
  }),
});
