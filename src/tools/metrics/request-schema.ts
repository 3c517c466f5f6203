// The arguments of the metric tools. They are strict, since a misspelt `where` that was dropped would give a wrong number.
import { z } from 'zod';
import type { JsonObject } from '../../common/json.js';
import { readArguments } from '../arguments/read-arguments.js';
import { jsonSchemaOf } from '../define-tool.js';

/** Models fill in `""` for text that they have no use for. */
export const optionalText = z
  .string()
  .nullish()
  .transform((text) => (text?.trim() ? text : null));

export const names = z
  .array(z.string())
  .nullish()
  .transform((given) => given ?? []);

// The two objects are those of dbt's MCP server.
const groupItem = z.strictObject({
  name: z.string(),
  type: optionalText,
  grain: optionalText,
  date_part: optionalText,
});
const orderItem = z
  .strictObject({ name: z.string(), descending: z.boolean().nullish(), grain: optionalText })
  .transform(({ name, descending, grain }) => ({
    name: grain ? `${name}__${grain.toLowerCase()}` : name,
    descending,
  }));

export const groupItems = z.array(z.union([z.string(), groupItem])).nullish();

export const timeRange = z.strictObject({ start: optionalText, end: optionalText });

export const metricRequest = z.strictObject({
  metrics: names,
  group_by: groupItems,
  where: optionalText,
  time_range: timeRange.nullish().transform((range) => (range?.start || range?.end ? range : null)),
  order_by: z.array(z.union([z.string(), orderItem])).nullish(),
  limit: z.int().min(0).nullish(),
  via: names,
  time_zone: optionalText,
  min_max_only: z.boolean().nullish(),
});

/** Reads a request from a file as the tool reads one from a client, where one name stands for a list of one. */
export const readMetricRequest = (given: unknown): z.ZodSafeParseResult<z.output<typeof metricRequest>> =>
  metricRequest.safeParse(readArguments(given, jsonSchemaOf(metricRequest)));

/** What clients are shown is the shortest form of each argument, since every conversation pays for it. */
export const SHOWN = {
  text: { type: 'string' },
  names: { type: 'array', items: { type: 'string' } },
  range: { type: 'object', properties: { start: { type: 'string' }, end: { type: 'string' } } },
} satisfies Record<string, JsonObject>;
