// `countersign/verify`. The openers wire a database, so they live in `gateway/`.
export {
  openStaticVerifier,
  openVerifier,
  type StaticVerifierOptions,
  type VerifierOptions,
} from './gateway/open-verifier.js';
export type { StaleFinding } from './semantic/staleness.js';
export { Recorder, type RecorderOptions, type ToolCall } from './tools/recorder.js';
export { type Attempt, createAttempt } from './verify/attempts/attempt.js';
export { saveAttempt } from './verify/attempts/attempt-file.js';
export { type LoadedAttempts, loadAttempts } from './verify/attempts/load-attempts.js';
export type { Example } from './verify/corpus/example.js';
export { loadExamples, parseExamples } from './verify/corpus/load.js';
export type { DriftReport } from './verify/drift.js';
export {
  type Attribution,
  type AttributionCheck,
  attributeChange,
  checkAttribution,
} from './verify/metrics/attribution.js';
export type { Reconciliation } from './verify/metrics/reconcile.js';
export type { ReconciliationReport } from './verify/metrics/reconcile-declared.js';
export type { AnswerReport } from './verify/passes/check-answers.js';
export { type ConformanceReport, evaluateConformance } from './verify/passes/evaluate.js';
export type { ValidationReport } from './verify/passes/validate.js';
export { summary } from './verify/reports/summary.js';
export type { SensitivityReport, SensitivityResult } from './verify/sensitivity/check-sensitivity.js';
export type { StaticVerifier, Verifier } from './verify/verifier.js';
