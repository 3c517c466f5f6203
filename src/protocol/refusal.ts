import type { JsonObject } from '../common/json.js';

export type RefusalCode =
  | 'substance-refused'
  | 'wireup-invalid'
  | 'coverage-refused'
  | 'requirement-not-implemented'
  | 'decision-unauthorized'
  | 'entry-not-found'
  | 'decision-not-pending'
  | 'decision-expired'
  | 'decision-lost-race'
  | 'execution-already-recorded'
  | 'approver-not-listed'
  | 'approver-already-decided'
  | 'decision-not-amendable'
  // The rest are Countersign's own.
  | 'amendment-invalid'
  | 'decision-hash-mismatch'
  | 'entry-retired'
  | 'too-many-pending'
  | 'limit-exceeded'
  | 'protocol-version-unsupported';

/** The gate said no. Branch on `code`; the message is for people. */
export class Refusal extends Error {
  override name = 'Refusal';

  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly details: JsonObject = {},
  ) {
    super(message);
  }
}

/** The calling code is wrong: a malformed argument, an unknown field, a foreign cursor. Nothing changed. */
export class CallerError extends Error {
  override name = 'CallerError';
}
