import { z } from 'zod';
import type { Json, JsonObject } from '../../common/json.js';
import { type Fault, InvalidFileError, readText } from '../../common/yaml/index.js';
import { MAX_JSON_BYTES } from '../../common/yaml/limits.js';
import { CALL_OUTCOMES } from '../../tools/recorder.js';
import { numberIn } from '../../tools/scalar.js';
import { faultInConclusion } from './attempt.js';
import { ATTEMPTS_VERSION, startsLikeEvent } from './attempt-file.js';

// What `JSON.parse` gave needs no walk to show that it is JSON.
const rows = z.array(z.array(z.custom<Json>()));
const numeric = z
  .union([z.number(), z.string()])
  .refine((value) => numberIn(value) !== null, 'Expected a number, with no unit or comma');
const orNull = <T extends z.ZodType>(type: T): z.ZodDefault<z.ZodNullable<T>> =>
  type.nullable().default(null);

const common = { version: z.literal(ATTEMPTS_VERSION), attempt: z.string() };
const elapsedSeconds = z.number().default(0);

const event = z.discriminatedUnion('event', [
  z.strictObject({
    ...common,
    event: z.literal('start'),
    example: orNull(z.string()),
    principal: z.string().nullish(),
    tenant: z.string().optional(),
    roles: z.array(z.string()).optional(),
    attributes: z.record(z.string(), z.array(z.string())).optional(),
  }),
  z.strictObject({
    ...common,
    event: z.literal('call'),
    elapsedSeconds,
    sequence: z.int().min(0),
    tool: z.string(),
    args: z.custom<JsonObject>((value) => typeof value === 'object' && value !== null).default({}),
    outcome: z.enum(CALL_OUTCOMES),
    detail: orNull(z.string()),
    scalar: orNull(numeric),
    rowCount: orNull(z.int()),
    relativeTime: orNull(z.string()),
    result: z.object({ columns: z.array(z.string()), rows, truncated: z.boolean() }).optional(),
  }),
  z
    .strictObject({
      ...common,
      event: z.literal('answer'),
      elapsedSeconds,
      finalText: z.string().default(''),
      finalAnswer: orNull(numeric),
      finalRows: orNull(rows),
      finalColumns: orNull(z.array(z.string())),
      foreignToolCalls: z.array(z.string()).default([]),
      costUsd: orNull(z.number()),
      error: orNull(z.string()),
    })
    .superRefine((answer, context) => {
      const message = faultInConclusion(answer);
      if (message) context.addIssue({ code: 'custom', message, path: ['finalRows'] });
    }),
]);

/** `torn` is what is left of a line whose writer died, or whose disk filled. */
export type SavedEvent = (z.output<typeof event> | { event: 'torn'; attempt: string }) & { line: number };

const TORN = /^\{"version":1,"attempt":"([^"]+)"/;
const REMEDY = 'Give a file written by "countersign mcp --record", with one JSON object on each line.';

/** Rejects with an `InvalidFileError` that has each fault's line and key. */
export async function readEvents(file: string): Promise<SavedEvent[]> {
  const events: SavedEvent[] = [];
  const faults: Fault[] = [];
  for (const [index, written] of (await readText(file, MAX_JSON_BYTES)).split(/\r\n?|\n/).entries()) {
    const [text, line] = [written.trim(), index + 1];
    const fault = (message: string, path: Fault['path'] = [], remedy = REMEDY): number =>
      faults.push({ file, line, path, message, remedy });
    let value: unknown;
    try {
      if (text === '') continue;
      value = JSON.parse(text);
    } catch {
      const attempt = TORN.exec(text)?.[1];
      if (attempt) events.push({ event: 'torn', attempt, line });
      else if (!startsLikeEvent(text)) fault('This line is not JSON.');
      continue;
    }
    const version: unknown = Reflect.get(Object(value), 'version');
    const parsed = event.safeParse(value);
    const [issue] = parsed.error?.issues ?? [];
    if (parsed.success) events.push({ ...parsed.data, line });
    else if (typeof version === 'number' && version > ATTEMPTS_VERSION)
      fault(`This is version ${version} of the format.`, ['version'], 'Upgrade Countersign.');
    else fault(`${issue?.message.replace(/\.$/, '')}.`, issue?.path.map(String));
  }
  if (faults.length > 0) throw new InvalidFileError(faults);
  return events;
}
