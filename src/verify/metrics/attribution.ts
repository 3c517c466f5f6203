import { Fraction } from '../../common/fraction.js';
import { type DecomposedMetric, decompositionOf, fractionsOf } from '../../semantic/attribution/identity.js';
import { type SplitChange, splitChange } from '../../semantic/attribution/split-change.js';
import { CONVENTIONS, type Convention, type Decomposition, type Operator } from '../../semantic/model.js';
import { allowance, IDENTITY_REL_TOL, type Tolerances, toleranceOf } from '../compare/tolerance.js';

type ByOperand = Readonly<Record<string, number>>;

export interface Change {
  readonly before: ByOperand;
  readonly after: ByOperand;
  /** Which of the metric's decompositions, from 0. */
  readonly decomposition?: number | undefined;
}

export interface Attribution {
  readonly metric: string;
  readonly operator: Operator;
  readonly convention: Convention | null;
  readonly conventionOperand: string | null;
  readonly deltaParent: number;
  readonly contributions: ByOperand;
  /** What no operand caused alone. It is reported even where the contributions already hold it. */
  readonly interaction: number;
  /** Each contribution over the change. Null where the metric did not move. */
  readonly shares: ByOperand | null;
}

export interface AttributionCheck extends Attribution {
  readonly reported: ByOperand;
  /** What was reported, less what the convention gives. */
  readonly deviations: ByOperand;
  readonly matches: boolean;
  readonly sumsToDelta: boolean;
  readonly relTol: number;
  readonly absTol: number;
  readonly reason: string | null;
}

interface Split extends SplitChange {
  readonly attribution: Attribution;
  /** The size of the largest term, against which small ones are judged. */
  readonly scale: Fraction;
}

const NO_CHANGE = Fraction.of(1e-9);

const asNumbers = (terms: Iterable<readonly [string, Fraction]>): ByOperand =>
  Object.fromEntries(Array.from(terms, ([name, term]) => [name, term.toNumber()]));

/** Splits a metric's change among its operands, by its decomposition's convention. */
export const attributeChange = (metric: DecomposedMetric, change: Change): Attribution =>
  split(metric, change).attribution;

/** Grades a reported split. Under `explicit` it must have the key `interaction` too. */
export function checkAttribution(
  metric: DecomposedMetric,
  options: Change & Tolerances & { readonly reported: ByOperand },
): AttributionCheck {
  const tolerance = toleranceOf(IDENTITY_REL_TOL, options);
  const { attribution, delta, interaction, contributions, scale } = split(metric, options);
  const target = new Map(contributions);
  if (attribution.convention === 'explicit') {
    if (target.has('interaction'))
      throw new RangeError('Under explicit, an operand cannot be named interaction. Rename it.');
    target.set('interaction', interaction);
  }
  const reported = fractionsOf([...target.keys()], options.reported, 'reported');
  const deviations = Array.from(
    target,
    ([name, term], index) => [name, (reported[index] ?? term).minus(term)] as const,
  );
  const isOff = (deviation: Fraction): boolean => deviation.abs().exceeds(allowance(tolerance, scale));
  const wrong = deviations
    .filter(([, deviation]) => isOff(deviation))
    .map(([name]) => `${name} should be ${target.get(name)?.toNumber()}, not ${options.reported[name]}`);
  return {
    ...attribution,
    reported: { ...options.reported },
    deviations: asNumbers(deviations),
    matches: wrong.length === 0,
    sumsToDelta: !isOff(Fraction.sum(reported).minus(delta)),
    relTol: tolerance.relTol,
    absTol: tolerance.absTol,
    reason: wrong.join('; ') || null,
  };
}

function split(metric: DecomposedMetric, change: Change): Split {
  const decomposition = decompositionOf(metric, change.decomposition ?? 0);
  checkConvention(metric.name, decomposition);
  const { operator, operands, convention, convention_operand } = decomposition;
  const before = fractionsOf(operands, change.before, 'before');
  const after = fractionsOf(operands, change.after, 'after');
  const { delta, interaction, contributions } = splitChange(decomposition, before, after);
  const scale = Fraction.max(
    delta.abs(),
    interaction.abs(),
    ...Array.from(contributions.values(), (each) => each.abs()),
  );
  const moved = delta.abs().exceeds(NO_CHANGE.times(scale));
  const attribution = {
    metric: metric.name,
    operator,
    convention,
    conventionOperand: convention_operand,
    deltaParent: delta.toNumber(),
    contributions: asNumbers(contributions),
    interaction: interaction.toNumber(),
    shares: moved ? asNumbers(Array.from(contributions, ([name, term]) => [name, term.over(delta)])) : null,
  };
  return { attribution, delta, interaction, contributions, scale };
}

function checkConvention(
  name: string,
  { operator, operands, convention, convention_operand }: Decomposition,
): void {
  const isNeeded = operator === 'product' || operator === 'ratio';
  if (convention === null ? isNeeded : !CONVENTIONS.includes(convention))
    throw new RangeError(`The ${operator} of ${name} needs a convention: ${CONVENTIONS.join(', ')}.`);
  if (convention === 'fold_into' ? !operands.includes(convention_operand ?? '') : convention_operand !== null)
    throw new RangeError(
      `In ${name}, convention_operand must name an operand, and goes only with fold_into.`,
    );
}
