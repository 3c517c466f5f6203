import { canonicalNumber, sha256 } from './canonical.js';
import type { UtteranceSpanBinding } from './provenance.js';

const WORD_PART = /^[\p{L}\p{M}\p{Nd}\p{Pc}]/u;

/** The text by which a value is sought, or `null` if it counts as no report. */
export function valueText(value: unknown): string | null {
  if (typeof value === 'string') return value === '' ? null : value;
  if (typeof value === 'boolean') return String(value);
  return typeof value === 'number' && Number.isFinite(value) ? canonicalNumber(value) : null;
}

/**
 * Where the user's words hold `value` as a whole token, ignoring the case of ASCII letters alone.
 * `hint` is used if it is itself such a place; otherwise the leftmost one is.
 */
export function findInUtterance(
  value: unknown,
  utterance: string,
  hint?: { readonly start: number; readonly end: number } | null,
): UtteranceSpanBinding | null {
  const text = valueText(value);
  if (text === null || text.trim() === '') return null;
  const [needle, haystack, { length }] = [fold(text), fold(utterance), text];
  const isWhole = (start: number): boolean => standsAlone(utterance, start, start + length);
  const bindingAt = (offset: number): UtteranceSpanBinding => ({
    kind: 'utterance-span',
    ref: { offset, length, hash: sha256(utterance.slice(offset, offset + length)) },
  });

  if (hint && Number.isInteger(hint.start) && hint.start >= 0 && hint.end === hint.start + length) {
    if (haystack.startsWith(needle, hint.start) && isWhole(hint.start)) return bindingAt(hint.start);
  }
  for (const start of occurrences(needle, haystack)) if (isWhole(start)) return bindingAt(start);
  return null;
}

const fold = (text: string): string => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

/** Knuth-Morris-Pratt: repeating `indexOf` would be quadratic where occurrences overlap. */
function* occurrences(needle: string, haystack: string): Generator<number> {
  const borders = new Uint32Array(needle.length);
  const extend = (matched: number, unit: number): number => {
    let length = matched;
    while (length > 0 && needle.charCodeAt(length) !== unit) length = borders[length - 1] ?? 0;
    return needle.charCodeAt(length) === unit ? length + 1 : 0;
  };
  for (let index = 1; index < needle.length; index++)
    borders[index] = extend(borders[index - 1] ?? 0, needle.charCodeAt(index));
  for (let index = 0, matched = 0; index < haystack.length; index++) {
    matched = extend(matched, haystack.charCodeAt(index));
    if (matched === needle.length) yield index + 1 - matched;
  }
}

function standsAlone(text: string, start: number, end: number): boolean {
  const splitsPair = (index: number): boolean => (text.codePointAt(index - 1) ?? 0) > 0xffff;
  if (splitsPair(start) || splitsPair(end)) return false;
  const before = text.slice(Math.max(0, start - (splitsPair(start - 1) ? 2 : 1)), start);
  return !WORD_PART.test(before) && !WORD_PART.test(text.slice(end, end + 2));
}
