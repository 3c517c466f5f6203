import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Json } from '../../src/index.js';
import { gradeRows, toleranceFor } from '../../src/verify/compare/grade.js';
import { exampleOf } from './setup.js';

function grade(expected_rows: unknown[][], rows: Json[][], rest: object = {}) {
  const example = exampleOf({ expected_rows, ...rest });
  const columns = (rows[0] ?? expected_rows[0]).map((_, index) => `c${index}`);
  return gradeRows({ columns, rows }, example.expected_rows ?? [], example.ordered, toleranceFor(example));
}

// biome-ignore format: rows read best on one line
describe('comparing rows', () => {
  it('lists mismatches, then missing groups, then unexpected ones', () => {
    const { rowDifferences, reason } = grade(
      [['a', 'x', 1], ['b', 'x', 2], ['c', 'x', null], ['d', 'x', 4]],
      [['e', 'x', 5], ['c', 'x', 3], ['b', 'x', '2.5'], [' d ', 'x', '4.00']],
    );
    expect(rowDifferences).toEqual([
      '(b, x): expected 2, got 2.5 (relative difference 0.25) in column c2',
      '(c, x): expected NULL, got 3 in column c2',
      'missing group (a, x)',
      'unexpected group (e, x)',
    ]);
    expect(reason).toMatch(/^4 certified, 4 returned: .*missing group \(a, x\) \(and 1 more\)$/);
  });

  it('pairs ordered rows by position, with the count first', () => {
    expect(grade([['a', 1], ['b', 2], ['c', 3]], [['a', 1], ['B', null]], { ordered: true }).rowDifferences).toEqual([
      'expected 3 rows, got 2',
      'row 2: expected b, got B in column c0',
      'row 2: expected 2, got NULL in column c1',
    ]);
  });

  it.each([
    ['another width', [['a', 1, 2]], 'has 3 columns'],
    ['a repeated key', [['a', 1], ['a', 1]], 'group a twice'],
    ['text for a value', [['a', 'one']], 'not a number'],
  ])('calls %s an error, not a mismatch', (_, rows, cause) => {
    expect(grade([['a', 1]], rows)).toMatchObject({ status: 'error', reason: expect.stringContaining(cause) });
  });

  it.each([
    ['None', null, 'match'],
    [true, true, 'match'],
    [true, 1, 'match'],
    [true, 0, 'mismatch'],
    ['yes', true, 'match'],
    ['NO', 'NO', 'match'],
    ['no', 'NO', 'mismatch'],
    ['Toma\u0301s', 'Tom\u00e1s', 'match'],
    ['2025', 2025, 'match'],
    ['15 Jan 2025', '2025-01-15', 'match'],
    ['2025/1/15', '2025-01-15', 'match'],
    ['2025-01-15', '2025-01-15T00:00:00', 'match'],
    ['2025-01-15', '2025-01-15T00:00:00.5', 'mismatch'],
    ['2025-01-15 9:30:00.250', '2025-01-15T09:30:00.25', 'match'],
    ['2025-01-15 10:30:00+01', '2025-01-15T09:30:00Z', 'match'],
    ['2025-01-15 9:30 pm', '2025-01-15', 'mismatch'],
    ['03/04/2025', '2025-03-04', 'error'],
    ['03/04/2025', '03/04/2025', 'match'],
  ])('the key %j against %j is a %s', (key, cell, status) => {
    expect(grade([[key]], [[cell]]).status).toBe(status);
  });

  it('does not confuse keys that print alike, or take NaN for NULL', () => {
    expect(grade([['a, b', 'c']], [['a', 'b, c']]).status).toBe('mismatch');
    expect(grade([['a', null]], [['a', 'NaN']]).status).toBe('mismatch');
    expect(grade([['a', null]], [['a', null]]).status).toBe('match');
  });

  it('ignores the order of unordered rows, whether or not they match', () => {
    const groups = fc.uniqueArray(fc.tuple(fc.stringMatching(/^[a-d]{1,2}$/), fc.integer({ min: 0, max: 2 })), {
      minLength: 1,
      selector: ([key]) => key,
    });
    const withShuffle = groups.chain((rows) => fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length })));
    fc.assert(
      fc.property(withShuffle, withShuffle, ([certified, reordered], [rows, shuffled]) => {
        expect(grade(certified, reordered).status).toBe('match');
        expect(grade(reordered, shuffled).rowDifferences?.toSorted()).toEqual(grade(certified, rows).rowDifferences?.toSorted());
      }),
      { seed: 6, numRuns: 200 },
    );
  });
});
