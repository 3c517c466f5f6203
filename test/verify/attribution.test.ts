import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CONVENTIONS, type Convention, OPERATORS, type Operator } from '../../src/semantic/model.js';
import { attributeChange, checkAttribution } from '../../src/verify.js';

const named = (values: readonly number[]) =>
  Object.fromEntries(values.map((value, index) => [`x${index}`, value]));

function subject(
  operator: Operator,
  convention: Convention | null,
  before: number[],
  after: number[],
  rest = {},
) {
  const operands = Object.keys(named(before));
  const convention_operand = convention === 'fold_into' ? operands.at(-1) : null;
  const metric = {
    name: 'm',
    decompositions: [{ operator, operands, convention, convention_operand, ...rest }],
  };
  return [metric, { before: named(before), after: named(after) }] as const;
}

describe('attribution', () => {
  // biome-ignore format: one case to a line
  it.each<[Operator, number[], number[], number, number, ...number[][]]>([
    ['product', [1000, 0.2], [1200, 0.25], 100, 10, [40, 50], [45, 55], [40, 60]],
    ['ratio', [100, 1000], [150, 1250], 0.02, -0.01, [0.05, -0.02], [0.045, -0.025], [0.05, -0.03]],
    ['product', [2, 3, 4], [3, 4, 6], 48, 16, [12, 8, 12], [52 / 3, 40 / 3, 52 / 3], [12, 8, 28]],
    ['product', [10, 10], [20, 5], 0, -50, [100, -50], [75, -75], [100, -100]],
  ])('splits a %s from %j to %j', (operator, before, after, deltaParent, interaction, ...splits) => {
    for (const [index, convention] of CONVENTIONS.entries()) {
      const result = attributeChange(...subject(operator, convention, before, after));
      expect(result).toMatchObject({ deltaParent, interaction, contributions: named(splits[index]) });
      expect(result.shares === null).toBe(deltaParent === 0);
    }
  });

  it('splits a difference with no convention', () => {
    expect(attributeChange(...subject('difference', null, [500, 300], [560, 380]))).toMatchObject({
      deltaParent: -20,
      interaction: 0,
      contributions: named([60, -80]),
      shares: named([-3, 4]),
    });
  });

  it.each([
    [subject('product', null, [1, 2], [2, 3]), 'needs a convention'],
    [subject('product', 'shapley' as never, [1, 2], [2, 3]), 'needs a convention'],
    [subject('product', 'fold_into', [1, 2], [2, 3], { convention_operand: 'y' }), 'convention_operand'],
    [subject('ratio', 'explicit', [1, 0], [2, 3]), 'denominator is zero'],
    [subject('ratio', 'explicit', [1, 2], [2, 0]), 'denominator is zero'],
    [subject('ratio', 'explicit', [1, 2, 3], [1, 2, 3]), 'cannot have 3 operands'],
    [subject('constructor' as never, null, [1, 2], [1, 2]), 'not an operator'],
    [subject('sum', null, [1, 2], [1]), 'after must have exactly x0, x1'],
    [subject('sum', null, [1, 2], [1, Number.NaN]), 'after.x1 must be a finite number'],
  ])('refuses case %#', ([metric, change], cause) => {
    expect(() => attributeChange(metric, change)).toThrow(cause);
  });

  it('grades a split that adds up but follows another convention', () => {
    const [metric, change] = subject('product', 'split_evenly', [1000, 0.2], [1200, 0.25]);
    const check = (...reported: number[]) =>
      checkAttribution(metric, { ...change, reported: named(reported) });
    expect(check(40, 60)).toMatchObject({
      deviations: named([-5, 5]),
      matches: false,
      sumsToDelta: true,
      reason: 'x0 should be 45, not 40; x1 should be 55, not 60',
    });
    expect(check(45.01, 55)).toMatchObject({ matches: true, sumsToDelta: true, reason: null });
    expect(check(45.011, 55)).toMatchObject({ matches: false, sumsToDelta: false });
  });

  it('wants the interaction reported under explicit alone', () => {
    const [metric, change] = subject('product', 'explicit', [1000, 0.2], [1200, 0.25]);
    const reported = { x0: 40, x1: 50, interaction: 10 };
    expect(checkAttribution(metric, { ...change, reported })).toMatchObject({
      matches: true,
      sumsToDelta: true,
    });
    expect(() => checkAttribution(metric, { ...change, reported: named([40, 50]) })).toThrow('exactly');
    const [folded] = subject('product', 'fold_into', [1, 1], [1, 1]);
    expect(() => checkAttribution(folded, { ...change, reported })).toThrow('exactly');
    const [clashing] = subject('product', 'explicit', [1, 1], [1, 1], { operands: ['x0', 'interaction'] });
    const values = { x0: 1, interaction: 1 };
    expect(() => checkAttribution(clashing, { before: values, after: values, reported: values })).toThrow(
      'Rename',
    );
  });

  it('gives contributions that sum to the change, with the interaction under explicit', () => {
    const value = fc.integer({ min: -1e6, max: 1e6 }).map((cents) => cents / 100 || 1);
    const pairs = fc.array(fc.tuple(value, value), { minLength: 2, maxLength: 6 });
    const apply = {
      sum: (a, b) => a + b,
      product: (a, b) => a * b,
      ratio: (a, b) => a / b,
      difference: (a, b) => a - b,
    } as Record<Operator, (a: number, b: number) => number>;
    fc.assert(
      fc.property(
        fc.constantFrom(...OPERATORS),
        fc.constantFrom(...CONVENTIONS),
        pairs,
        (operator, convention, all) => {
          const used = operator === 'sum' || operator === 'product' ? all : all.slice(0, 2);
          const [before, after] = [0, 1].map((end) => used.map((pair) => pair[end]));
          const { contributions, interaction } = attributeChange(
            ...subject(operator, convention, before, after),
          );
          const terms = [...Object.values(contributions), convention === 'explicit' ? interaction : 0];
          const [from, to] = [before, after].map((values) => values.reduce(apply[operator]));
          const scale = Math.max(...[from, to, ...terms, ...before, ...after].map(Math.abs));
          expect(Math.abs(terms.reduce(apply.sum) - (to - from))).toBeLessThanOrEqual(1e-12 * scale);
        },
      ),
      { seed: 6, numRuns: 500 },
    );
  });
});
