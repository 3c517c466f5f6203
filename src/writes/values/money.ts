import { UnfitValue } from '../../codecs/codec.js';
import { isPlainObject, type Json } from '../../common/json.js';
import type { ColumnSpec } from './column-spec.js';

/** The amount of a Money field, which may be given bare as text. */
export function amountOf(value: unknown, currency: string): string {
  if (typeof value === 'string') return value;
  const example = JSON.stringify({ amount: '12.50', currency });
  if (!isPlainObject(value) || Object.keys(value).length !== 2 || typeof value.amount !== 'string')
    throw new UnfitValue(`must be Money, with its amount in a string: ${example}`);
  if (value.currency !== currency) throw new UnfitValue(`must be in ${currency}`);
  return value.amount;
}

/** A Money value's amount; any other value as it is. */
export function withoutCurrency(value: Json, { currency }: ColumnSpec): Json {
  return currency !== null && isPlainObject(value) ? (value.amount as Json) : value;
}
