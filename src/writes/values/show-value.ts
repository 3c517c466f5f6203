import type { Json } from '../../common/json.js';
import { isPlainObject } from '../../protocol/canonical.js';

const LONGEST_SHOWN = 200;

/** A value, whole, as a person reads it: text in quotes, so that "NULL" and NULL differ. */
export function showValue(value: Json): string {
  if (value === null) return 'NULL';
  if (isPlainObject(value) && Object.keys(value).length === 2) {
    const { amount, currency } = value;
    if (typeof amount === 'string' && typeof currency === 'string') return `${amount} ${currency}`;
  }
  return JSON.stringify(value);
}

/** A value inside a sentence. */
export function showBriefly(value: Json): string {
  const shown = showValue(value);
  return shown.length > LONGEST_SHOWN ? `${[...shown].slice(0, LONGEST_SHOWN).join('')}…` : shown;
}
