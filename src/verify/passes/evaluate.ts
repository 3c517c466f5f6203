import { groupBy } from '../../common/collections.js';
import type { Attempt } from '../attempts/attempt.js';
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
import type { Tolerance } from '../compare/tolerance.js';
import { hasAssertion, labelOf } from '../corpus/example.js';
import { frictionIn, judgeProtocol, type ProtocolStatus } from './protocol.js';
import { type AnswerSource, type Selection, selectAnswer } from './select-answer.js';

export interface ConformanceResult extends Figures {
  readonly attempt: Attempt;
  readonly label: string;
  readonly passed: boolean;
  readonly answer: AnswerStatus | 'skipped';
  readonly protocol: ProtocolStatus;
  readonly answerSource: AnswerSource;
  /** How many different numbers the attempt's queries gave. */
  readonly scalarCandidates: number;
  /** The answer's, then friction, then the protocol's. */
  readonly reasons: readonly string[];
}

export interface PassRate {
  readonly passed: number;
  /** From 0 to 1, and 0 with no attempts. */
  readonly passRate: number;
  readonly results: readonly ConformanceResult[];
}

/** Pass 3's verdicts, one for each attempt. */
export interface ConformanceReport extends PassRate {
  /** There is at least one attempt, and all pass. */
  readonly ok: boolean;
  /** Repeats of one example, under its label. */
  readonly byExample: ReadonlyMap<string, PassRate>;
}

export interface ConformanceOptions {
  /** Grades an undeclared breakdown if there was exactly one successful query. It needs `keepRows`. */
  readonly gradeSoleQuery?: boolean | undefined;
}

/** Pass 3: did agents reach the certified answers, and through the contract? It needs no database or model. */
export function evaluateConformance(
  attempts: readonly Attempt[],
  { gradeSoleQuery = false }: ConformanceOptions = {},
): ConformanceReport {
  const results = attempts.map((attempt, index) => evaluate(attempt, index, gradeSoleQuery));
  const groups = groupBy(results, ({ label }) => [label]);
  return {
    ok: results.length > 0 && results.every(({ passed }) => passed),
    ...passRateOf(results),
    byExample: new Map(Array.from(groups, ([label, repeats]) => [label, passRateOf(repeats)])),
  };
}

function passRateOf(results: readonly ConformanceResult[]): PassRate {
  const passed = results.filter((result) => result.passed).length;
  return { passed, passRate: passed / Math.max(1, results.length), results };
}

function evaluate(attempt: Attempt, index: number, gradeSoleQuery: boolean): ConformanceResult {
  const tolerance = toleranceFor(attempt.example);
  const selection = selectAnswer(attempt, tolerance, gradeSoleQuery);
  const { source, actual, scalarCandidates } = selection;
  const { status: answer, reason, ...figures } = gradeAnswer(attempt, selection, tolerance);
  const [protocol, ...protocolReasons] = judgeProtocol(attempt, selection);
  const isGuess = source === 'last_scalar' && answer !== 'skipped';
  const guess = `The queries gave ${scalarCandidates} different numbers, and no answer was declared.`;
  return {
    attempt,
    label: labelOf(attempt.example, index),
    passed:
      (protocol === 'followed' || protocol === 'not_applicable') &&
      (answer === 'skipped' || (answer === 'match' && !isGuess)),
    answer,
    protocol,
    answerSource: source,
    scalarCandidates,
    ...blankFigures(attempt.example, tolerance),
    actual: actual?.toJSON() ?? null,
    ...figures,
    reasons: [
      ...(reason === null ? [] : [reason]),
      ...(isGuess ? [guess] : []),
      ...frictionIn(attempt, selection),
      ...protocolReasons,
    ],
  };
}

function gradeAnswer(
  { example, error, finalRows, finalColumns }: Attempt,
  { source, actual, anchor }: Selection,
  tolerance: Tolerance,
): Grade<AnswerStatus | 'skipped'> {
  const { expected, expected_rows: certified, ordered, time_scoped } = example;
  if (error !== null) return { status: 'error', reason: `The attempt failed: ${error}` };
  if (!hasAssertion(example)) return { status: 'skipped', reason: null };
  if (certified && !finalRows && source !== 'sole_query')
    return { status: 'skipped', reason: 'No breakdown was declared, so none was graded.' };
  if (anchor?.relativeTime && !time_scoped) return unassertable(anchor.relativeTime);
  if (expected)
    return actual
      ? gradeScalar(actual, expected, tolerance)
      : { status: 'error', reason: 'No answer was declared, and no query gave one number.' };
  const rows = finalRows
    ? { columns: finalColumns ?? [], rows: finalRows, truncated: false }
    : anchor?.result;
  if (!rows)
    return {
      status: 'error',
      reason: "The query's rows were not kept. Record with --record-rows, or keepRows.",
    };
  if (rows.truncated) return { status: 'error', reason: "The query's result was cut short." };
  return gradeRows(rows, certified ?? [], ordered, tolerance);
}
