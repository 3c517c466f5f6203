// What reconciliation and attribution share: choosing a decomposition, and applying its operator.

import { Fraction } from '../../common/fraction.js';
import type { Decomposition, Operator } from '../model.js';

/** As much of a metric as its arithmetic needs. */
export interface DecomposedMetric {
  readonly name: string;
  readonly decompositions: readonly (Pick<Decomposition, 'operator' | 'operands'> & Partial<Decomposition>)[];
}

const OPERATIONS: Readonly<Record<Operator, (left: Fraction, right: Fraction) => Fraction>> = {
  sum: (left, right) => left.plus(right),
  difference: (left, right) => left.minus(right),
  product: (left, right) => left.times(right),
  ratio: (left, right) => left.over(right),
};

export const applyOperator = (operator: Operator, operands: readonly Fraction[]): Fraction =>
  operands.reduce(OPERATIONS[operator]);

export function decompositionOf({ name, decompositions }: DecomposedMetric, index: number): Decomposition {
  const chosen = Number.isInteger(index) ? decompositions[index] : undefined;
  if (decompositions.length === 0) throw new RangeError(`The metric ${name} has no decomposition.`);
  if (!chosen) throw new RangeError(`The decompositions of ${name} are 0 to ${decompositions.length - 1}.`);
  const { operator, operands, convention = null, convention_operand = null } = chosen;
  if (!Object.hasOwn(OPERATIONS, operator)) throw new RangeError(`${operator} is not an operator.`);
  if (operands.length < 2 || (operands.length > 2 && (operator === 'ratio' || operator === 'difference')))
    throw new RangeError(`A ${operator} cannot have ${operands.length} operands.`);
  return { operator, operands, convention, convention_operand };
}

/** The values of exactly `names`, in their order. */
export function valuesOf<T>(names: readonly string[], given: Readonly<Record<string, T>>, what: string): T[] {
  const keys = Object.keys(given);
  if (keys.length !== new Set(names).size || !names.every((name) => Object.hasOwn(given, name)))
    throw new RangeError(
      `${what} must have exactly ${names.join(', ')}, but has ${keys.join(', ') || 'nothing'}.`,
    );
  return names.map((name) => given[name] as T);
}

export const fractionsOf = (
  names: readonly string[],
  given: Readonly<Record<string, number>>,
  what: string,
): Fraction[] =>
  valuesOf(names, given, what).map((value, index) => {
    if (!Number.isFinite(value)) throw new RangeError(`${what}.${names[index]} must be a finite number.`);
    return Fraction.of(value);
  });
