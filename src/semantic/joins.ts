import type { JoinEnd, Relationship } from './model.js';
import { foldName, splitLast } from './names.js';
import type { Cardinality } from './typed/dataset.js';

const CARDINALITIES: readonly Cardinality[] = ['many_to_one', 'one_to_one', 'one_to_many'];

/** A type that is not understood may repeat rows either way. */
export const cardinalityOf = (type: string): Cardinality =>
  CARDINALITIES.find((each) => each === type) ?? 'many_to_many';

/** The same for a join that is declared from either end. */
export function joinKey(from: JoinEnd, to: JoinEnd): string {
  const pairs = from.columns.map((column, index) =>
    [`${from.table}.${column}`, `${to.table}.${to.columns[index]}`].map(foldName).sort().join('='),
  );
  return pairs.sort().join();
}

/** The columns of its many side: `payment.staff_id`. */
export function labelOf({ from, to, type }: Pick<Relationship, 'from' | 'to' | 'type'>): string {
  const { table, columns } = type === 'one_to_many' ? to : from;
  return columns.map((column) => `${splitLast(table)[1]}.${column}`).join(', ');
}
