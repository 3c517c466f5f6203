import type { Json, JsonObject } from '../api/types.js';

export interface Money {
  readonly amount: string;
  readonly currency: string;
}

export const isObject = (value: Json): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function asMoney(value: Json): Money | null {
  if (!isObject(value) || Object.keys(value).length !== 2) return null;
  const { amount, currency } = value;
  return typeof amount === 'string' && typeof currency === 'string' ? { amount, currency } : null;
}

/** A document that JavaScript would change, such as one with a 64-bit number, travels as `{ $json: text }`. */
export function documentText(value: Json): string {
  const isWrapped = isObject(value) && Object.keys(value).length === 1;
  return isWrapped && typeof value.$json === 'string' ? value.$json : JSON.stringify(value, null, 2);
}

export const sameJson = (left: Json, right: Json): boolean => JSON.stringify(left) === JSON.stringify(right);

/** The digits of a number, or of Money. */
export const amountOf = (value: Json): string => asMoney(value)?.amount ?? String(value);

/** What a relative field adds. */
export const addendOf = (value: Json): Json =>
  isObject(value) && 'add' in value ? (value.add ?? null) : value;
