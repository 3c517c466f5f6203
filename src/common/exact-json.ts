// JSON.parse rounds a number in silence, so one that it would round is caught in the text.
import { soleMember } from './json.js';
import { ExactNumber } from './yaml/exact-number.js';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|(-?\d[\d.eE+-]*)/gs;
const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i;
const LONGEST_NUMERAL = 400;

/** The numbers of a JSON text, as they are written. */
export const numeralsOf = (text: string): string[] =>
  [...text.matchAll(STRING_OR_NUMBER)].flatMap(([, numeral]) => numeral ?? []);

export const wouldBeRounded = (numeral: string): boolean =>
  numeral.length > LONGEST_NUMERAL || !ExactNumber.parse(numeral)?.fitsNumber;

/** The same JSON text, with `{"$number": "…"}` in place of each number that parsing would round. */
export const keepDigits = (text: string): string =>
  text.replace(STRING_OR_NUMBER, (token, numeral?: string) =>
    numeral && JSON_NUMBER.test(numeral) && wouldBeRounded(numeral) ? `{"$number":"${numeral}"}` : token,
  );

/** The digits of a number that `keepDigits` kept. Null for any other value. */
export function keptDigits(value: unknown): string | null {
  const numeral = soleMember(value, '$number');
  return typeof numeral === 'string' ? numeral : null;
}
