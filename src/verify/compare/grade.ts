// One answer against its example's assertion, for passes 2 and 3 alike.
import { messageOf } from '../../common/setup-error.js';
import type { ExactNumber } from '../../common/yaml/exact-number.js';
import type { Numeric } from '../../tools/scalar.js';
import type { Example, ExpectedRows } from '../corpus/example.js';
import { type ActualRows, rowDifferences, summariseDifferences } from './rows.js';
import {
  ANSWER_REL_TOL,
  compareNumbers,
  mismatchText,
  type Tolerance,
  type Tolerances,
  toleranceOf,
} from './tolerance.js';

export type AnswerStatus = 'match' | 'mismatch' | 'unassertable' | 'error';

/** The figures behind a verdict. A breakdown leaves `expected`, `actual` and both differences null. */
export interface Figures {
  readonly expected: Numeric | null;
  readonly actual: Numeric | null;
  readonly absDiff: number | null;
  readonly relDiff: number | null;
  readonly relTol: number;
  readonly absTol: number;
  readonly actualRowCount: number | null;
  readonly rowDifferences: readonly string[];
}

export interface Grade<Status = AnswerStatus> extends Partial<Figures> {
  readonly status: Status;
  readonly reason: string | null;
}

export const toleranceFor = ({ rel_tol, abs_tol }: Example, otherwise: Tolerances = {}): Tolerance =>
  toleranceOf(ANSWER_REL_TOL, { relTol: rel_tol, absTol: abs_tol }, otherwise);

/** The figures of an answer that has not been compared. */
export const blankFigures = ({ expected }: Example, { relTol, absTol }: Tolerance): Figures => ({
  expected: expected?.toJSON() ?? null,
  actual: null,
  absDiff: null,
  relDiff: null,
  relTol,
  absTol,
  actualRowCount: null,
  rowDifferences: [],
});

export const unassertable = (clockRead: string): Grade => ({
  status: 'unassertable',
  reason: `The query reads the clock (${clockRead}), so its answer changes. Pin its dates, or set "time_scoped: true".`,
});

export function gradeScalar(actual: ExactNumber, expected: ExactNumber, tolerance: Tolerance): Grade {
  const deviation = compareNumbers(actual, expected, tolerance);
  const { matches, absDiff, relDiff } = deviation;
  return {
    status: matches ? 'match' : 'mismatch',
    reason: matches ? null : mismatchText(actual, expected, deviation),
    actual: actual.toJSON(),
    absDiff,
    relDiff,
  };
}

export function gradeRows(
  actual: ActualRows,
  expected: ExpectedRows,
  ordered: boolean,
  tolerance: Tolerance,
): Grade {
  const actualRowCount = actual.rows.length;
  try {
    const differences = rowDifferences(expected, actual, ordered, tolerance);
    if (differences.length === 0) return { status: 'match', reason: null, actualRowCount };
    const reason = summariseDifferences(expected.length, actualRowCount, differences);
    return { status: 'mismatch', reason, actualRowCount, rowDifferences: differences };
  } catch (error) {
    return { status: 'error', reason: messageOf(error), actualRowCount };
  }
}
