// A metric's change, split among its operands in decimals that add up to it exactly.
import { Fraction } from '../../common/fraction.js';
import type { JsonObject } from '../../common/json.js';
import { splitChange } from '../../semantic/attribution/split-change.js';
import type { Decomposition } from '../../semantic/model.js';

/** A metric's value in the two periods. Null where it has none. */
export interface Values {
  readonly before: Fraction | null;
  readonly after: Fraction | null;
}

/** What a float's rounding can leave, as a part of the values. */
export const ROUNDING = Fraction.of(1e-9);

export const valuesJson = ({ before, after }: Values): JsonObject => ({
  before: before?.toJSON() ?? null,
  after: after?.toJSON() ?? null,
});

export const shareOf = (part: Fraction, change: Fraction): number =>
  Number(part.over(change).toNumber().toFixed(6));

/** The parts' fields of a reply, or the reason why there are none. `change` is already rounded to `places`. */
export function changeParts(
  declared: Decomposition,
  valuesOf: (metric: string) => Values,
  { change, size, places }: { readonly change: Fraction; readonly size: Fraction; readonly places: number },
): { readonly fields: JsonObject; readonly notes: readonly string[] } {
  const { operator, operands } = declared;
  const interacts = operator === 'product' || operator === 'ratio';
  // With no convention declared, nothing is credited to an operand that it did not cause alone.
  const convention = declared.convention ?? (interacts ? 'explicit' : null);
  const known = {
    operator,
    ...(convention && { convention }),
    operands: Object.fromEntries(operands.map((name) => [name, valuesJson(valuesOf(name))])),
  };
  const [before = [], after = []] = (['before', 'after'] as const).map((period) =>
    operands.flatMap((name) => valuesOf(name)[period] ?? []),
  );
  if (before.length + after.length < 2 * operands.length)
    return {
      fields: known,
      notes: ['The change cannot be split, since an operand has no value in one period.'],
    };
  if (operator === 'ratio' && (before[1]?.isZero || after[1]?.isZero))
    return {
      fields: known,
      notes: ['The change cannot be split, since the denominator is zero in one period.'],
    };

  const { delta, interaction, contributions } = splitChange({ ...declared, convention }, before, after);
  const residue = change.minus(delta);
  const holds = !residue.abs().exceeds(ROUNDING.times(size));
  const named = [...contributions.keys()];
  const apart = [
    ...(convention === 'explicit' ? [['interaction', interaction] as const] : []),
    ...(holds ? [] : [['unexplained', residue] as const]),
  ];
  const parts = addingUpTo(change, [...contributions.values(), ...apart.map(([, part]) => part)], places);
  const byName = (show: (part: Fraction) => number | string): JsonObject =>
    Object.fromEntries(named.map((name, index) => [name, show(parts[index] as Fraction)]));
  return {
    fields: {
      ...known,
      contributions: byName((part) => part.toJSON()),
      ...Object.fromEntries(
        apart.map(([name], index) => [name, (parts[named.length + index] as Fraction).toJSON()]),
      ),
      shares: change.isZero ? null : byName((part) => shareOf(part, change)),
    },
    notes: [
      ...(convention === 'explicit' ? ['`interaction` is the part that no operand caused alone.'] : []),
      ...(holds
        ? []
        : [
            `The metric is not exactly the ${operator} of its operands here. \`unexplained\` is what is left.`,
          ]),
    ],
  };
}

/** Rounds each term. What that loses goes to the largest, where it matters least. */
function addingUpTo(total: Fraction, terms: readonly Fraction[], places: number): Fraction[] {
  const parts = terms.map((term) => term.rounded(places));
  const sizes = parts.map((part) => part.abs());
  const largest = sizes.indexOf(Fraction.max(sizes[0] as Fraction, ...sizes));
  return parts.with(largest, (parts[largest] as Fraction).plus(total.minus(Fraction.sum(parts))));
}
