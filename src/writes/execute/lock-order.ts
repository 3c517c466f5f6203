import type { Json } from '../../common/json.js';

/** Numbers come before text, which may spell one that is too large for a number. */
export function compare(left: Json, right: Json): number {
  if (typeof left === 'number' || typeof right === 'number')
    return typeof left === typeof right ? Number(left) - Number(right) : typeof left === 'number' ? -1 : 1;
  return Number(String(left) > String(right)) - Number(String(left) < String(right));
}

/** The places of some keys, given by column, in the one order in which every executor locks them. */
export function lockOrder(columns: readonly (readonly Json[])[]): number[] {
  return (columns[0] ?? [])
    .map((_, place) => place)
    .sort((left, right) => {
      for (const values of columns) {
        const order = compare(values[left] ?? null, values[right] ?? null);
        if (order !== 0) return order;
      }
      return 0;
    });
}
