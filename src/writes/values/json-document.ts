// A JSON column's value is the document itself. One that JavaScript would change (a 64-bit number), or
// confuse with SQL's NULL, travels as its text: { "$json": "…" }.
import type { Json } from '../../common/json.js';
import { ExactNumber } from '../../common/yaml/exact-number.js';
import { canonicalJson, isPlainObject } from '../../protocol/canonical.js';
import { UnfitValue } from './column-spec.js';

const DEEPEST = 24;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

function wrappedText(value: unknown): string | null {
  return isPlainObject(value) && Object.keys(value).length === 1 && typeof value.$json === 'string'
    ? value.$json
    : null;
}

/** In an amendment `null` clears the field, so setting the column to NULL is spelt `{ "$null": true }`. */
export const SET_NULL = { $null: true } as const;

export function isSetNull(value: unknown): boolean {
  return isPlainObject(value) && Object.keys(value).length === 1 && value.$null === true;
}

function checkDocument(value: unknown, depth: number): asserts value is Json {
  if (depth > DEEPEST) throw new UnfitValue(`is nested more than ${DEEPEST} deep`);
  if (Array.isArray(value) || isPlainObject(value))
    for (const item of Object.values(value)) checkDocument(item, depth + 1);
  else if (typeof value === 'number') {
    if (!Number.isFinite(value) || (Number.isInteger(value) && !Number.isSafeInteger(value)))
      throw new UnfitValue('holds a number that has lost digits: send its text, as {"$json": "…"}');
  } else if (value !== null && typeof value !== 'string' && typeof value !== 'boolean')
    throw new UnfitValue('must be JSON');
}

function checked(value: unknown): Json {
  checkDocument(value, 1);
  // The gate would refuse it as Money whose amount is not a string.
  const looksLikeMoney =
    isPlainObject(value) &&
    typeof value.amount === 'number' &&
    Object.keys(value).length === 2 &&
    'currency' in value;
  return looksLikeMoney ? { $json: canonicalJson(value) } : value;
}

function keepsItsNumbers(text: string): boolean {
  return (text.match(STRING_OR_NUMBER) ?? []).every(
    (token) =>
      token.startsWith('"') ||
      (Math.abs(Number(token)) <= Number.MAX_SAFE_INTEGER && ExactNumber.parse(token)?.fitsNumber),
  );
}

export function documentFromText(text: string): Json {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    throw new UnfitValue('is not valid JSON');
  }
  if (parsed === null || isSetNull(parsed) || wrappedText(parsed) !== null || !keepsItsNumbers(text))
    return { $json: text.trim() };
  return checked(parsed);
}

export function toDocument(value: unknown): Json {
  const text = wrappedText(value);
  if (text !== null) return documentFromText(text);
  return checked(value);
}

export function textOfDocument(value: Json): string {
  return wrappedText(value) ?? JSON.stringify(value);
}
