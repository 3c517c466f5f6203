import { CallerError } from '../../protocol/refusal.js';
import { LIMITS, limitExceeded } from './limits.js';

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;
// A database's text cannot hold NUL, and would store two different lone surrogates as one character.
const UNSTORABLE = /[\0\p{Surrogate}]/u;

export const isStorable = (text: string): boolean => !UNSTORABLE.test(text);

export function demand(holds: unknown, message: string): asserts holds {
  if (!holds) throw new CallerError(message);
}

export const isEntryId = (value: unknown): boolean => typeof value === 'string' && UUID.test(value);

export const isName = (value: unknown): value is string =>
  typeof value === 'string' && value !== '' && value.length <= LIMITS.nameLength && isStorable(value);

export function checkName(value: unknown, what: string): string {
  if (isName(value)) return value;
  if (typeof value === 'string' && value.length > LIMITS.nameLength) throw limitExceeded(what, 'nameLength');
  throw new CallerError(`${what} must be a non-empty string of well-formed text with no NUL.`);
}

export function checkText(value: unknown, what: string): string {
  if (typeof value !== 'string') throw new CallerError(`${what} must be a string.`);
  if (value.length > LIMITS.textLength) throw limitExceeded(what, 'textLength');
  return value;
}

export function checkInstant(value: string, what: string): string {
  if (INSTANT.test(value) && !Number.isNaN(Date.parse(value))) return value;
  throw new CallerError(`${what} must be an instant, such as 2026-09-04T09:00:00.000Z.`);
}

export function checkOneOf<Choice extends string>(
  value: Choice,
  choices: readonly Choice[],
  what: string,
): Choice {
  if (choices.includes(value)) return value;
  throw new CallerError(`${what} must be one of ${choices.join(', ')}.`);
}

export function checkCount(value: number, what: string, least: 0 | 1 = 1): number {
  if (Number.isSafeInteger(value) && value >= least) return value;
  throw new CallerError(`${what} must be an integer of at least ${least}.`);
}

/** Reads a key that may be named like a member of `Object.prototype`. */
export function own<Value>(
  map: Readonly<Record<string, Value>> | null | undefined,
  key: string,
): Value | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}
