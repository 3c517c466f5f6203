// A read gives a document as its text, so text that is sent for one is JSON text too. The normal form is the
// document itself, unless writing that would change it or it could be taken for something else. Then it is
// { "$json": "…" }, with the text. A bare string, which entries of the first release hold, is a JSON string.
import { keptDigits, numeralsOf, wouldBeRounded } from '../common/exact-json.js';
import { isPlainObject, type Json, soleMember } from '../common/json.js';
import { writesSpec } from '../sql/dialects/index.js';
import { type Codec, type TypedColumn, UnfitValue } from './codec.js';
import { checkStorageClass, parseNumber } from './numeral.js';

const DEEPEST = 24;
const NOT_JSON = Symbol('not JSON');

/** In an amendment `null` clears the field, so setting the column to NULL is spelt `{ "$null": true }`. */
export const SET_NULL = { $null: true } as const;

export const isSetNull = (value: unknown): boolean => soleMember(value, '$null') === true;

export function wrappedText(value: unknown): string | null {
  const text = soleMember(value, '$json');
  return typeof text === 'string' ? text : null;
}

export const textOfDocument = (value: Json): string => wrappedText(value) ?? JSON.stringify(value);

function parsed(text: string): Json | typeof NOT_JSON {
  try {
    return JSON.parse(text);
  } catch {
    return NOT_JSON;
  }
}

/** Why JavaScript's form of a document cannot stand for it, or null. */
function flawOf(value: unknown, depth = 1): string | null {
  if (depth > DEEPEST) return `is nested more than ${DEEPEST} deep: send its JSON text, in a string`;
  const isRounded =
    typeof value === 'number' ? !(Math.abs(value) <= Number.MAX_SAFE_INTEGER) : keptDigits(value) !== null;
  if (isRounded) return 'holds a number with more digits than JSON keeps: send its JSON text, in a string';
  if (Array.isArray(value) || isPlainObject(value))
    return Object.values(value).reduce<string | null>((flaw, item) => flaw ?? flawOf(item, depth + 1), null);
  return value === null || ['string', 'number', 'boolean'].includes(typeof value) ? null : 'must be JSON';
}

/** The gate would refuse it as Money whose amount is not a string. */
const looksLikeMoney = (value: unknown): value is { amount: number; currency: unknown } =>
  isPlainObject(value) &&
  typeof value.amount === 'number' &&
  Object.keys(value).length === 2 &&
  'currency' in value;

const isMistakable = (document: unknown): boolean =>
  document === null ||
  typeof document === 'string' ||
  isSetNull(document) ||
  wrappedText(document) !== null ||
  looksLikeMoney(document);

/** The document that a normal form stands for, however it is spaced. Undefined where only its text is exact. */
export function documentOf(value: Json): Json | undefined {
  const text = wrappedText(value);
  if (text === null) return value;
  const document = parsed(text);
  return document === NOT_JSON || flawOf(document) || numeralsOf(text).some(wouldBeRounded)
    ? undefined
    : document;
}

function fromText(text: string, { type, dialect }: TypedColumn): Json {
  const document = parsed(text);
  if (document === NOT_JSON) throw new UnfitValue('is not valid JSON');
  // SQLite stores a document that is only a number as that number.
  if (typeof document === 'number' && writesSpec(dialect).storesDecimalsAsDoubles)
    checkStorageClass(parseNumber(text));
  if (isMistakable(document) || flawOf(document)) return { $json: text };
  // All that jsonb keeps of a text's spelling is that of its numbers.
  const isUnchanged =
    type.name === 'jsonb'
      ? numeralsOf(text).every((numeral) => String(Number(numeral)) === numeral)
      : JSON.stringify(document) === text;
  return isUnchanged ? document : { $json: text };
}

export const json: Codec = {
  normal(value, column) {
    const text = wrappedText(value);
    if (text !== null) return fromText(text, column);
    const flaw = flawOf(value);
    if (flaw) throw new UnfitValue(flaw);
    // An entry's id covers this text, and must not depend on the order of an object's keys.
    if (looksLikeMoney(value))
      return { $json: JSON.stringify({ amount: value.amount, currency: value.currency }) };
    return isMistakable(value) ? { $json: JSON.stringify(value) } : (value as Json);
  },
  given(value, { dialect }) {
    // Such a document comes back from SQLite as a number, of any size.
    const isNumberAsRead = typeof value === 'number' && writesSpec(dialect).storesDecimalsAsDoubles;
    if (isNumberAsRead && Math.abs(value) > 2 ** 63) return { $json: String(value) };
    if (typeof value !== 'string') return value;
    if (parsed(value) !== NOT_JSON) return { $json: value };
    throw new UnfitValue(
      String.raw`is not JSON text, so it could be a broken document or a JSON string. Send a document as valid JSON, such as {"a": 1}, and a JSON string with its quotes, such as "\"hello\""`,
    );
  },
  stored: (raw) => ({ $json: String(raw) }),
  parameter: textOfDocument,
};
