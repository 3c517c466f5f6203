// A lookup gives the same answer each time, so a long one is given in pages, and nothing is kept between calls.
import type { Json, JsonObject } from '../../common/json.js';
import { answer } from '../define-tool.js';
import type { ToolResult } from '../tool.js';
import { type Room, wholeCharacters } from './room.js';

/** Each page of text keeps what is as short as an id or a status. */
const LONGEST_FACT = 120;

interface Paging {
  readonly length: number;
  replyOf(start: number, end: number, more: JsonObject): ToolResult;
  /** Where a page that would end at `end` may end. */
  boundary(end: number): number;
}

/** Pages of the reply's longest list, or else of its text. Null if the room is too small for either. */
export function pagesOf(tool: string, result: ToolResult, room: Room): ToolResult[] | null {
  const list = byList(result);
  return (list && split(tool, list, room)) ?? split(tool, byText(result), room);
}

function split(tool: string, { length, replyOf, boundary }: Paging, room: Room): ToolResult[] | null {
  const pages: ToolResult[] = [];
  for (let start = 0; start < length; ) {
    const page = pages.length + 1;
    const note = `This reply is too long for one call. For the rest, call ${tool} again with the same arguments and page: ${page + 1}.`;
    const more = { page, truncated: true, note };
    const end = boundary(
      start + room.largest(length - start, (count) => replyOf(start, start + count, more)),
    );
    if (end <= start) return null;
    pages.push(replyOf(start, end, end < length ? more : { page }));
    start = end;
  }
  return pages.length > 0 ? pages : null;
}

function byList({ text, data }: ToolResult): Paging | null {
  if (!data || text !== JSON.stringify(data)) return null;
  const [longest] = Object.entries(data)
    .filter((entry): entry is [string, Json[]] => Array.isArray(entry[1]))
    .sort(([, a], [, b]) => JSON.stringify(b).length - JSON.stringify(a).length);
  if (!longest) return null;
  const [name, items] = longest;
  return {
    length: items.length,
    replyOf(start, end, more) {
      const note = [data.note, more.note].filter(Boolean).join(' ');
      return answer({ ...data, [name]: items.slice(start, end), ...more, ...(note && { note }) });
    },
    boundary: (end) => end,
  };
}

function byText({ text: whole, data = {} }: ToolResult): Paging {
  const facts = Object.fromEntries(
    Object.entries(data).filter(([, value]) => JSON.stringify(value).length <= LONGEST_FACT),
  );
  return {
    length: whole.length,
    replyOf(start, end, more) {
      const text = whole.slice(start, end);
      return { text: more.note ? `${text}\n\n[${more.note}]` : text, data: { ...facts, text, ...more } };
    },
    boundary: (end) => wholeCharacters(whole, end),
  };
}
