import { loadAttempts } from '../../verify/attempts/load-attempts.js';
import { labelOf } from '../../verify/corpus/example.js';
import { loadExamples } from '../../verify/corpus/load.js';
import { evaluateConformance } from '../../verify/passes/evaluate.js';
import { counted, type Line, type Section, verdictOf } from '../../verify/reports/section.js';
import { conformanceSection, percent } from '../../verify/reports/sections.js';
import { printable } from '../terminal.js';
import { warn } from '../warn.js';
import type { ReportFlags } from './flags.js';
import { publish } from './publish.js';

export interface EvalFlags extends ReportFlags {
  readonly examples: string;
  readonly attempts: readonly string[];
  readonly minPassRate: number;
  readonly requireAll?: boolean;
  readonly gradeSoleQuery?: boolean;
}

export async function runEval(flags: EvalFlags): Promise<void> {
  const corpus = await loadExamples(flags.examples);
  const { attempts, unmatched, warnings } = await loadAttempts(flags.attempts, corpus);
  warnings.map(printable).forEach(warn);
  const report = evaluateConformance(attempts, flags);
  const attempted = new Set(attempts.map(({ example }) => example));
  const unattempted = corpus.flatMap((example, index) =>
    example.question && !attempted.has(example) ? labelOf(example, index) : [],
  );
  const ok = attempts.length > 0 && report.passRate >= flags.minPassRate;
  const rates = [...report.byExample];
  await publish(
    {
      command: 'countersign eval',
      overview: [
        ['Example', 'Passed', 'Rate'],
        ...rates.map(([label, rate]) => [label, `${rate.passed}/${rate.results.length}`, percent(rate)]),
      ],
      sections: [
        { ...conformanceSection(report), verdict: verdictOf(ok) },
        coverageSection(unmatched, unattempted, flags.requireAll ?? false),
      ],
      json: {
        passRate: report.passRate,
        examples: rates.map(([id, { passed, passRate, results }]) => ({
          id,
          passed,
          passRate,
          attempts: results.map(({ attempt, label, ...result }) => result),
        })),
        unmatched,
        unattempted,
      },
    },
    flags,
  );
}

/** A rate means little if attempts were left out of it, or questions never asked. */
function coverageSection(
  unmatched: readonly string[],
  unattempted: readonly string[],
  requireAll: boolean,
): Section {
  const lines = [
    ...unmatched.map(
      (note): Line => ({ name: 'attempt', statuses: ['unmatched'], outcome: 'error', notes: [note] }),
    ),
    ...unattempted.map(
      (name): Line => ({
        name,
        statuses: ['unattempted'],
        outcome: requireAll ? 'fail' : 'skip',
        notes: ['No attempt answers it.'],
      }),
    ),
  ];
  const onlyWarns = lines.length > 0 && lines.every(({ outcome }) => outcome === 'skip');
  return {
    title: 'Coverage',
    verdict: onlyWarns ? 'warning' : verdictOf(lines.length === 0),
    headline: `${counted(unattempted.length, 'question')} with no attempt, ${counted(unmatched.length, 'attempt')} with no example`,
    columns: ['Name', 'Status'],
    lines,
  };
}
