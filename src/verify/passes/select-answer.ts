// Which of an attempt's queries was its answer.
import type { ExactNumber } from '../../common/yaml/exact-number.js';
import { isSuccessfulQuery, type ToolCall } from '../../tools/recorder.js';
import { numberIn } from '../../tools/scalar.js';
import type { Attempt } from '../attempts/attempt.js';
import { compareNumbers, type Tolerance } from '../compare/tolerance.js';

/** `last_scalar` is a guess among several numbers. `sole_query` is a breakdown read from the only query. */
export type AnswerSource = 'declared' | 'sole_scalar' | 'last_scalar' | 'sole_query' | 'none';

export interface Selection {
  readonly source: AnswerSource;
  readonly actual: ExactNumber | null;
  /** The query that is taken to be the answer. */
  readonly anchor: ToolCall | null;
  readonly queries: readonly ToolCall[];
  /** How many different numbers the queries gave. */
  readonly scalarCandidates: number;
}

export function selectAnswer(attempt: Attempt, tolerance: Tolerance, gradeSoleQuery: boolean): Selection {
  const { example, calls, finalAnswer, finalRows } = attempt;
  const queries = calls.filter(isSuccessfulQuery);
  const scalars = queries.flatMap((call) => {
    const actual = numberIn(call.scalar);
    return actual ? { anchor: call, actual } : [];
  });
  const clusters: typeof scalars = [];
  for (const scalar of scalars)
    if (!clusters.some(({ actual }) => areClose(scalar.actual, actual, tolerance))) clusters.push(scalar);

  const found = { queries, scalarCandidates: clusters.length };
  const sole = (queries.length === 1 && queries[0]) || null;
  const [first] = clusters;
  if (finalAnswer !== null || (finalRows && example.expected_rows))
    return { ...found, source: 'declared', actual: numberIn(finalAnswer), anchor: queries.at(-1) ?? null };
  if (gradeSoleQuery && example.expected_rows && sole)
    return { ...found, source: 'sole_query', actual: null, anchor: sole };
  if (!first) return { ...found, source: 'none', actual: null, anchor: sole };
  if (clusters.length === 1) return { ...found, source: 'sole_scalar', ...first };
  return { ...found, source: 'last_scalar', ...(scalars.at(-1) ?? first) };
}

/** Neither is the reference, so the larger sets the scale. */
const areClose = (a: ExactNumber, b: ExactNumber, tolerance: Tolerance): boolean =>
  compareNumbers(a, b, tolerance).matches || compareNumbers(b, a, tolerance).matches;
