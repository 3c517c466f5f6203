import { EngineError, type EngineFault } from '../../engines/engine-error.js';
import { type Outcome, WriteFailure, type WriteFailureCode } from '../outcome.js';

/** Null marks a fault that may pass, after which the entry is tried again. */
const FAILURE_BY_FAULT: Record<EngineFault, WriteFailureCode | null> = {
  timeout: null,
  cancelled: null,
  connection: null,
  busy: null,
  conflict: null,
  resources: null,
  'read-only': null,
  permission: 'not-permitted',
  unique: 'duplicate-value',
  'foreign-key': 'broken-reference',
  'not-null': 'missing-value',
  check: 'check-failed',
  invalid: 'database-refused',
  runtime: 'database-refused',
};

/** Throws the error again unless it is final. */
export function failureOf(error: unknown): Outcome {
  if (error instanceof WriteFailure) return error.outcome;
  if (!(error instanceof EngineError)) throw error;
  const code = FAILURE_BY_FAULT[error.fault];
  if (code === null) throw error;
  return new WriteFailure(code, `The database said: ${JSON.stringify(error.message)}.`).outcome;
}
