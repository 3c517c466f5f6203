import type { Json, JsonObject } from '../../common/json.js';
import type { ToolResult } from '../tool.js';
import { type Room, wholeCharacters } from './room.js';

const GAP = ' […cut…] ';
/** Codes, ids and links are shorter than this. */
const SHORTEST = 120;
const CHARACTERS_FOR_AN_ITEM = 100;

/** The last resort: long texts lose their middle, and long lists their end. Every key of `data` stays. */
export function clipped(result: ToolResult, room: Room): ToolResult {
  const remedy = result.refusal
    ? 'Mend what is shown, and call again to see the rest.'
    : result.data?.entryId
      ? 'get_write_status gives the whole.'
      : 'Ask for fewer rows or columns at a time.';
  const note = `This reply was cut to fit ${room.tokens} tokens. ${remedy}`;
  const within = (extra: number): ToolResult => ({
    text: `${clipText(result.text, SHORTEST + extra)}\n[${note}]`,
    ...(result.data && { data: { ...clipObject(result.data, SHORTEST + extra), truncated: true, note } }),
  });
  return within(room.largest(result.text.length, within));
}

function clipText(text: string, most: number): string {
  if (text.length <= most) return text;
  const tail = Math.floor(most / 4);
  return (
    text.slice(0, wholeCharacters(text, most - tail)) +
    GAP +
    text.slice(wholeCharacters(text, text.length - tail))
  );
}

const clipObject = (object: JsonObject, most: number): JsonObject =>
  Object.fromEntries(
    Object.entries(object)
      .slice(0, most)
      .map(([key, value]) => [clipText(key, most), clipJson(value, most)]),
  );

function clipJson(value: Json, most: number): Json {
  if (typeof value === 'string') return clipText(value, most);
  if (typeof value !== 'object' || value === null) return value;
  if (!Array.isArray(value)) return clipObject(value as JsonObject, most);
  return value.slice(0, Math.ceil(most / CHARACTERS_FOR_AN_ITEM)).map((item) => clipJson(item, most));
}
