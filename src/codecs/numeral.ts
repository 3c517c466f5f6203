import { keptDigits } from '../common/exact-json.js';
import { ExactNumber } from '../common/yaml/exact-number.js';
import { UnfitValue } from './codec.js';

const LONGEST_NUMERAL = 2000;
/** Any decimal of this many digits comes back unchanged from a double. */
export const DIGITS_IN_A_DOUBLE = 15;

export function parseNumber(given: unknown): ExactNumber {
  const value = keptDigits(given) ?? given;
  const text = typeof value === 'number' || typeof value === 'string' ? String(value).trim() : '';
  const number = text.length <= LONGEST_NUMERAL ? ExactNumber.parse(text) : null;
  if (!number) throw new UnfitValue('must be a number, with "." for the decimal point and no other marks');
  return number;
}

function significantDigits({ text }: ExactNumber): number {
  const digits = text.replace(/[-.]/g, '');
  return ExactNumber.parse(`0.${digits.replace(/^0+/, '')}0`)?.text.slice(2).length ?? 0;
}

/** As `parseNumber`, but it refuses a JavaScript number that shows signs of having been rounded. */
export function exactNumber(value: unknown): ExactNumber {
  const number = parseNumber(value);
  const mayBeRounded =
    typeof value === 'number' &&
    !Number.isSafeInteger(value) &&
    (Number.isInteger(value) || significantDigits(number) > DIGITS_IN_A_DOUBLE);
  if (mayBeRounded) throw new UnfitValue('has more digits than a JSON number keeps: send it as a string');
  return number;
}

export const isInteger64 = (text: string): boolean =>
  /^-?\d{1,19}$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text);

/** SQLite keeps a number as a 64-bit integer or as a double. */
export function checkStorageClass(number: ExactNumber): void {
  if (!number.fitsNumber && !isInteger64(number.text))
    throw new UnfitValue(`would be rounded: SQLite keeps about ${DIGITS_IN_A_DOUBLE} digits of a number`);
}
