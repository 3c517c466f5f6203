import { messageOf } from '../../common/setup-error.js';
import { scalarOf } from '../../tools/scalar.js';
import {
  type AnswerStatus,
  blankFigures,
  type Figures,
  type Grade,
  gradeRows,
  gradeScalar,
  toleranceFor,
  unassertable,
} from '../compare/grade.js';
import type { Tolerance, Tolerances } from '../compare/tolerance.js';
import { type Example, hasAssertion } from '../corpus/example.js';
import { mapConcurrently, type RunOptions, runChecked, type Target } from '../target.js';
import type { ClearedExample } from './validate.js';

export interface AnswerResult extends Figures {
  readonly example: Example;
  readonly label: string;
  readonly status: AnswerStatus;
  /** Null for a match. */
  readonly reason: string | null;
}

/** Pass 2's verdicts: one for each valid example that has a certified answer. */
export interface AnswerReport {
  /** There is at least one result, and all match. It says nothing of rows that pass 1 rejected. */
  readonly ok: boolean;
  readonly results: readonly AnswerResult[];
  /** The metrics that a matching example computes, by a placeholder or a request. Sorted. */
  readonly coveredMetrics: readonly string[];
}

/** An example's own tolerances win over these. */
export type AnswerOptions = Tolerances & RunOptions;

const MOST_SURPLUS_ROWS = 10_000;

export async function checkAnswers(
  target: Target,
  cleared: readonly ClearedExample[],
  options: AnswerOptions,
): Promise<AnswerReport> {
  const certified = cleared.filter(({ example }) => hasAssertion(example));
  const results = await mapConcurrently(certified, { ...target, ...options }, async (row) => {
    const { example, label } = row;
    const tolerance = toleranceFor(example, options);
    const grade = await gradeExample(target, row, tolerance).catch(
      (error: unknown): Grade => ({ status: 'error', reason: messageOf(error) }),
    );
    return { example, label, ...blankFigures(example, tolerance), ...grade };
  });
  const covered = certified.flatMap(({ metrics }, index) =>
    results[index]?.status === 'match' ? metrics : [],
  );
  return {
    ok: results.length > 0 && results.every(({ status }) => status === 'match'),
    results,
    coveredMetrics: [...new Set(covered)].sort(),
  };
}

async function gradeExample(
  target: Target,
  { example, query }: ClearedExample,
  tolerance: Tolerance,
): Promise<Grade> {
  const { expected, expected_rows: certified, ordered, principal, time_scoped } = example;
  if (query.relativeTime !== null && !time_scoped) return unassertable(query.relativeTime);
  const maxRows = certified ? certified.length + MOST_SURPLUS_ROWS : 2;
  const { columns, rows, cutBy } = await runChecked(target, query, principal, maxRows);
  if (cutBy === 'bytes') return { status: 'error', reason: 'The result is too large to compare.' };
  if (expected) {
    const scalar = scalarOf(columns.length, rows);
    return scalar.kind === 'value'
      ? gradeScalar(scalar.value, expected, tolerance)
      : { status: 'error', reason: scalar.reason };
  }
  if (cutBy === 'rows')
    return { status: 'mismatch', reason: `${certified?.length} certified, over ${maxRows} returned` };
  return gradeRows({ columns: columns.map(({ name }) => name), rows }, certified ?? [], ordered, tolerance);
}
