import { Fraction } from '../../common/fraction.js';
import type { Decomposition } from '../model.js';
import { applyOperator } from './identity.js';

export interface SplitChange {
  readonly delta: Fraction;
  /** What no operand caused alone. Except under `explicit`, the contributions already hold it. */
  readonly interaction: Fraction;
  readonly contributions: ReadonlyMap<string, Fraction>;
}

/** Splits a metric's change among its operands, whose values are given in order, by the decomposition's convention. */
export function splitChange(
  { operator, operands, convention, convention_operand }: Decomposition,
  before: readonly Fraction[],
  after: readonly Fraction[],
): SplitChange {
  const base = applyOperator(operator, before);
  const delta = applyOperator(operator, after).minus(base);
  // An operand's own effect is the change that it makes while the others stay as they were.
  const effects = after.map((value, index) => applyOperator(operator, before.with(index, value)).minus(base));
  const interaction = delta.minus(Fraction.sum(effects));

  const evenShare =
    convention === 'split_evenly' ? interaction.over(Fraction.of(operands.length)) : Fraction.ZERO;
  const contributions = new Map<string, Fraction>();
  const credit = (name: string, term: Fraction): unknown =>
    contributions.set(name, term.plus(contributions.get(name) ?? Fraction.ZERO));
  for (const [index, name] of operands.entries())
    credit(name, evenShare.plus(effects[index] ?? Fraction.ZERO));
  if (convention_operand !== null) credit(convention_operand, interaction);
  return { delta, interaction, contributions };
}
