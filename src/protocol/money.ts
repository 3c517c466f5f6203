import { isPlainObject } from '../common/json.js';
import { CallerError } from './refusal.js';

/** An exact amount. It is a string so that no store or parser rounds it. */
export type Money = { readonly amount: string; readonly currency: string };

const AMOUNT = /^-?(0|[1-9][0-9]*)(\.[0-9]+)?$/;
const CURRENCY = /^[A-Z]{3}$/;

/** Checks that `value` is Money, with at most `scale` decimal places if that is given. */
export function parseMoney(value: unknown, scale = Number.POSITIVE_INFINITY): Money {
  if (!isPlainObject(value) || Object.keys(value).length !== 2)
    throw new CallerError('Money is an object of exactly "amount" and "currency".');
  const { amount, currency } = value;
  if (typeof amount !== 'string' || !AMOUNT.test(amount))
    throw new CallerError(
      'The amount of Money is a decimal in a string, such as "12.50", never a JSON number.',
    );
  if (typeof currency !== 'string' || !CURRENCY.test(currency))
    throw new CallerError('The currency of Money is three capital letters, such as "EUR".');
  if ((amount.split('.')[1]?.length ?? 0) > scale)
    throw new CallerError(`An amount in ${currency} has at most ${scale} decimal places.`);
  return { amount, currency };
}

/** A field's value that has Money's shape but a number for its amount may already have been rounded. */
export function refuseNumericMoney(value: unknown, what: string): void {
  if (!isPlainObject(value) || Object.keys(value).length !== 2) return;
  if (typeof value.amount === 'number' && typeof value.currency === 'string' && CURRENCY.test(value.currency))
    throw new CallerError(`${what} is Money, whose amount is a decimal in a string, never a JSON number.`);
}
