import { isPlainObject, type JsonObject } from '../../common/json.js';
import { readArguments } from '../arguments/read-arguments.js';
import { asNode } from '../arguments/schema-node.js';
import { refuse } from '../define-tool.js';
import type { Tool, ToolResult } from '../tool.js';
import { clipped } from './clip.js';
import { pagesOf } from './pages.js';
import { Room } from './room.js';

/** The same reply with only its first rows. */
type FirstRows = (count: number) => ToolResult;

const PAGE = { page: { type: 'integer' } };
const PAGE_ALONE = { type: 'object', properties: PAGE, additionalProperties: true };

const rowReplies = new WeakMap<ToolResult, { readonly count: number; readonly first: FirstRows }>();
const pagedSchemas = new WeakMap<JsonObject, JsonObject>();

/** Marks a reply of `count` rows as one that is cut between rows. */
export function ofRows(result: ToolResult, count: number, first: FirstRows): ToolResult {
  rowReplies.set(result, { count, first });
  return result;
}

/** Holds what a model is given to `tokens`. A program keeps the whole of `data`. A lookup gains `page`. */
export function fitted(tool: Tool, tokens: number): Tool {
  return {
    ...tool,
    inputSchema: tool.readOnly ? withPage(tool.inputSchema) : tool.inputSchema,
    async call(given, context = {}) {
      const { overMcp = false } = context;
      const { input, page } = tool.readOnly ? takePage(given) : { input: given, page: 1 };
      const whole = await tool.call(input, context);
      const pages = repliesTo(tool, whole, new Room(tokens, overMcp));
      const reply = whole.refusal ? pages[0] : pages[page - 1];
      if (!reply) return refuse('error', 'invalid-arguments', `page must be from 1 to ${pages.length}.`);
      return { ...whole, text: reply.text, ...(overMcp && reply.data && { data: reply.data }) };
    },
  };
}

function repliesTo({ name, readOnly }: Tool, whole: ToolResult, room: Room): ToolResult[] {
  if (room.fits(whole)) return [whole];
  const rows = rowReplies.get(whole);
  if (rows) {
    const reply = rows.first(room.largest(rows.count - 1, rows.first));
    return [room.fits(reply) ? reply : clipped(reply, room)];
  }
  return (readOnly && !whole.refusal && pagesOf(name, whole, room)) || [clipped(whole, room)];
}

function withPage(schema: JsonObject): JsonObject {
  const properties = { ...(asNode(schema).properties as JsonObject), ...PAGE };
  const paged = pagedSchemas.get(schema) ?? { ...schema, properties };
  pagedSchemas.set(schema, paged);
  return paged;
}

function takePage(given: unknown): { readonly input: unknown; readonly page: number } {
  const read = readArguments(given, PAGE_ALONE);
  if (!isPlainObject(read)) return { input: given, page: 1 };
  const { page, ...input } = read;
  // Models fill in 0 for a number that they have no use for.
  return { input, page: Number(page || 1) };
}
