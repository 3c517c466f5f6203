import { wrappedText } from '../../codecs/json.js';
import type { Json } from '../../common/json.js';
import { isPlainObject } from '../../common/json.js';

const LONGEST_SHOWN = 200;

/** A value, whole, as a person reads it: text in quotes, so that "NULL" and NULL differ. */
export function showValue(value: Json): string {
  if (value === null) return 'NULL';
  if (isPlainObject(value) && Object.keys(value).length === 2) {
    const { amount, currency } = value;
    if (typeof amount === 'string' && typeof currency === 'string') return `${amount} ${currency}`;
  }
  const text = wrappedText(value)?.replace(/[\t\n\r]/g, ' ');
  // SQLite lets a JSON column hold any text, which only quotes make safe to show.
  return text === undefined || /\p{Cc}/u.test(text) ? JSON.stringify(text ?? value) : text;
}

/** A value inside a sentence. */
export function showBriefly(value: Json): string {
  const shown = showValue(value);
  return shown.length > LONGEST_SHOWN ? `${[...shown].slice(0, LONGEST_SHOWN).join('')}…` : shown;
}
