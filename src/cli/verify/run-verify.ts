import { formatFault } from '../../common/yaml/fault.js';
import { openVerifier, type VerifierOptions } from '../../gateway/open-verifier.js';
import { UnboundPolicyError } from '../../policy/unbound-policy.js';
import type { Tolerances } from '../../verify/compare/tolerance.js';
import { hasAssertion } from '../../verify/corpus/example.js';
import { loadExamples } from '../../verify/corpus/load.js';
import type { AnswerReport } from '../../verify/passes/check-answers.js';
import type { ValidationReport } from '../../verify/passes/validate.js';
import type { Section } from '../../verify/reports/section.js';
import {
  answerSection,
  driftSection,
  reconciliationSection,
  sensitivitySection,
  staleSection,
  startUpSection,
  validationSection,
} from '../../verify/reports/sections.js';
import { startUpReport } from '../../verify/start-up.js';
import { warn } from '../warn.js';
import type { ReportFlags } from './flags.js';
import { withProgress } from './progress.js';
import { publish } from './publish.js';

export interface VerifyFlags extends VerifierOptions, ReportFlags, Tolerances {
  readonly examples?: string;
  readonly requireAnswers?: boolean;
  readonly staleAfterDays?: number;
  readonly failOnStale?: boolean;
}

interface ExampleJson {
  readonly id: string;
  readonly validation: string;
  readonly answer: string | null;
}

export async function runVerify(flags: VerifyFlags): Promise<void> {
  const { relTol, absTol, staleAfterDays, failOnStale = false } = flags;
  const corpus = flags.examples === undefined ? [] : await loadExamples(flags.examples);
  const verifier = await openVerifier(flags).catch((error: unknown) => reportUnbound(error, flags));
  if (!verifier) return;
  try {
    verifier.warnings.forEach(warn);
    const validation = await withProgress('Validating', (run) => verifier.validateExamples(corpus, run));
    const answers = await withProgress('Checking answers', (run) =>
      verifier.checkExampleAnswers(validation, { ...run, relTol, absTol }),
    );
    const reconciliation = await withProgress('Reconciling', verifier.reconcileMetrics);
    const sensitivity = await withProgress('Checking sensitivity', (run) =>
      verifier.checkMetricSensitivity(validation, run),
    );
    const drift = await verifier.checkSchemaDrift();
    const startUp = await verifier.checkStartUp();
    const stale = verifier.findStale({ staleAfterDays });

    const accuracy: Section =
      flags.requireAnswers || corpus.some(hasAssertion)
        ? answerSection(answers)
        : { ...answerSection(answers), verdict: 'skipped' };
    const examples = examplesJson(validation, answers);
    await publish(
      {
        command: 'countersign verify',
        overview: [
          ['Example', 'Validation', 'Answer'],
          ...examples.map(({ id, validation, answer }) => [id, validation, answer ?? '-']),
        ],
        sections: [
          startUpSection(startUp),
          flags.examples === undefined
            ? { ...validationSection(validation), verdict: 'skipped', headline: 'no --examples' }
            : validationSection(validation),
          accuracy,
          reconciliationSection(reconciliation),
          ...(sensitivity.results.length > 0 ? [sensitivitySection(sensitivity)] : []),
          driftSection(drift),
          staleSection(stale, failOnStale),
        ],
        json: {
          examples,
          details: detailsJson(validation, answers),
          startUp,
          reconciliation,
          sensitivity,
          drift,
          stale,
        },
      },
      flags,
    );
  } finally {
    await verifier.close();
  }
}

/** A policy that does not bind is a finding, for the report. Nothing else can be checked under it. */
async function reportUnbound(error: unknown, flags: VerifyFlags): Promise<null> {
  if (!(error instanceof UnboundPolicyError)) throw error;
  const startUp = startUpReport(error.faults.map(formatFault));
  const sections = [startUpSection(startUp)];
  await publish(
    { command: 'countersign verify', overview: [[]], sections, json: { examples: [], startUp } },
    flags,
  );
  return null;
}

function examplesJson(validation: ValidationReport, answers: AnswerReport): ExampleJson[] {
  const statuses = new Map(answers.results.map(({ example, status }) => [example, status]));
  return validation.results.map(({ example, label, status }) => ({
    id: label,
    validation: status,
    answer: statuses.get(example) ?? null,
  }));
}

function detailsJson(validation: ValidationReport, answers: AnswerReport): object {
  const plain = ({ ok, results }: ValidationReport | AnswerReport): object => ({
    ok,
    results: results.map(({ example, label, ...result }) => ({ id: label, ...result })),
  });
  return {
    validation: plain(validation),
    answers: { ...plain(answers), coveredMetrics: answers.coveredMetrics },
  };
}
