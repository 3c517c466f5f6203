import type { StaleFinding } from '../../semantic/staleness.js';
import { type DriftReport, placeOf } from '../drift.js';
import type { ReconciliationReport } from '../metrics/reconcile-declared.js';
import type { AnswerReport } from '../passes/check-answers.js';
import type { ConformanceReport, PassRate } from '../passes/evaluate.js';
import type { ValidationReport } from '../passes/validate.js';
import type { SensitivityReport } from '../sensitivity/check-sensitivity.js';
import type { StartUpReport } from '../start-up.js';
import { counted, type Line, type Section, tally, verdictOf } from './section.js';

const OUTCOMES: Readonly<Record<string, Line['outcome']>> = {
  valid: 'pass',
  match: 'pass',
  reconciles: 'pass',
  pass: 'pass',
  not_applicable: 'skip',
  unchecked: 'error',
  error: 'error',
};

const line = (name: string, status: string, ...notes: (string | null)[]): Line => ({
  name,
  statuses: [status],
  outcome: OUTCOMES[status] ?? 'fail',
  notes: notes.filter((note) => note !== null),
});

export const validationSection = ({ ok, results }: ValidationReport): Section => ({
  title: 'Enforceable (pass 1)',
  verdict: verdictOf(ok),
  headline: tally(results) || 'the corpus has no examples',
  columns: ['Example', 'Status'],
  lines: results.map(({ label, status, reasons, warnings }) => line(label, status, ...reasons, ...warnings)),
});

export const answerSection = ({ ok, results }: AnswerReport): Section => ({
  title: 'Accurate (pass 2)',
  verdict: verdictOf(ok),
  headline: tally(results) || 'no valid example has a certified answer',
  columns: ['Example', 'Status'],
  lines: results.map(({ label, status, reason }) => line(label, status, reason)),
});

export const reconciliationSection = ({ ok, results }: ReconciliationReport): Section => ({
  title: 'Reconciliation',
  verdict: results.length === 0 ? 'skipped' : verdictOf(ok),
  headline: tally(results) || 'no metric with a decomposition has "reconcile"',
  columns: ['Metric', 'Status'],
  lines: results.map(({ metric, decomposition, status, reason }) =>
    line(decomposition === 0 ? metric : `${metric} (decomposition ${decomposition})`, status, reason),
  ),
});

export const sensitivitySection = ({ ok, results }: SensitivityReport): Section => {
  const passing = new Set(results.filter(({ status }) => status === 'pass').map(({ metric }) => metric));
  return {
    title: 'Sensitivity',
    verdict: results.length === 0 ? 'skipped' : verdictOf(ok),
    headline: tally(results) || 'no metric has "sensitivity"',
    columns: ['Check', 'Status'],
    lines: results.map(({ metric, name, example, status, reason }) => ({
      ...line(`${metric}: ${name}${example ? ` (${example})` : ''}`, status, reason),
      // A metric to which nothing applies has not been checked at all.
      ...(status === 'not_applicable' && !passing.has(metric) && { outcome: 'error' }),
    })),
  };
};

export const driftSection = ({
  ok,
  drifts,
  unchecked,
  tablesChecked,
  columnsChecked,
}: DriftReport): Section => ({
  title: 'Schema drift',
  verdict: verdictOf(ok),
  headline: `${counted(tablesChecked, 'table')} and ${counted(columnsChecked, 'column')} checked`,
  columns: ['Name', 'Status'],
  lines: [
    ...drifts.map((drift) =>
      line(placeOf(drift), drift.kind, drift.liveName && `The database spells it ${drift.liveName}.`),
    ),
    ...unchecked.map((each) => line(placeOf(each) || 'all tables', 'unchecked', each.reason)),
  ],
});

export const startUpSection = ({ ok, faults }: StartUpReport): Section => ({
  title: 'Start-up',
  verdict: verdictOf(ok),
  headline: ok ? 'the rules and writes fit the database' : counted(faults.length, 'fault'),
  columns: ['Fault', 'Status'],
  lines: faults.map((fault, index) => line(`fault ${index + 1}`, 'unbound', fault)),
});

export const staleSection = (stale: readonly StaleFinding[], fails: boolean): Section => ({
  title: 'Reviews',
  verdict: stale.length > 0 && !fails ? 'warning' : verdictOf(stale.length === 0),
  headline: `${stale.length || 'none'} overdue`,
  columns: ['Definition', 'Status'],
  lines: stale.map(({ kind, name, last_reviewed, age_days }) => ({
    ...line(
      `${kind} ${name}`,
      'stale',
      last_reviewed === null
        ? 'It has no last_reviewed.'
        : `Last reviewed ${last_reviewed}, ${age_days} days ago.`,
    ),
    outcome: fails ? 'fail' : 'skip',
  })),
});

/** Rounded down, so that only a perfect rate shows as 100%. */
export const percent = ({ passed, results }: PassRate): string =>
  `${Math.floor((1000 * passed) / Math.max(1, results.length)) / 10}%`;

export function conformanceSection(report: ConformanceReport): Section {
  const repeats = [...report.byExample.values()].flatMap(({ results }) =>
    results.map((result, index) => ({
      ...result,
      repeat: results.length > 1 ? ` (attempt ${index + 1})` : '',
    })),
  );
  return {
    title: 'Teachable (pass 3)',
    verdict: verdictOf(report.ok),
    headline: `${report.passed} of ${counted(report.results.length, 'attempt')} passed (${percent(report)})`,
    columns: ['Example', 'Answer', 'Protocol', 'Source'],
    lines: repeats.map(({ label, repeat, answer, protocol, answerSource, passed, reasons }) => ({
      name: label + repeat,
      statuses: [answer, protocol, answerSource],
      outcome: passed ? 'pass' : answer === 'error' ? 'error' : 'fail',
      notes: reasons,
    })),
  };
}
