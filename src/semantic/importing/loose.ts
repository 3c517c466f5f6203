// Other tools' files have many versions, so a value of an unexpected type reads as an absent one.
import type { Json, JsonObject } from '../../common/json.js';

type Maybe = Json | undefined;

export const isMap = (value: Maybe): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const mapOf = (value: Maybe): JsonObject => (isMap(value) ? value : {});

export const textOf = (value: Maybe): string =>
  value === undefined || typeof value === 'object' ? '' : String(value).trim();

/** A list's items; any other value is a list of one. */
export function itemsOf(value: Maybe): readonly Json[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

export const textsOf = (value: Maybe): string[] => itemsOf(value).map(textOf).filter(Boolean);

export const mapsOf = (value: Maybe): JsonObject[] => itemsOf(value).filter(isMap);

/** The maps in a list, or the values of a map of them. */
export const membersOf = (value: Maybe): JsonObject[] =>
  isMap(value) ? Object.values(value).filter(isMap) : mapsOf(value);

/** The members under their `name`. Of two with one name, the last counts. */
export const byName = (members: readonly JsonObject[]): Map<string, JsonObject> =>
  new Map(members.map((member) => [textOf(member.name), member]));
