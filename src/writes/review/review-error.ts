import type { JsonObject } from '../../common/json.js';
import { CallerError, Refusal, type RefusalCode } from '../../protocol/refusal.js';
import { WriteFailure } from '../outcome.js';

export type ReviewErrorCode =
  | RefusalCode
  | 'invalid-request'
  | 'undo-impossible'
  | 'has-twin'
  | 'refile-impossible'
  | 'entry-outdated'
  | 'no-gateway';

const HTTP_STATUS: Partial<Record<ReviewErrorCode, 400 | 403 | 404>> = {
  'invalid-request': 400,
  'amendment-invalid': 400,
  'decision-not-amendable': 400,
  'limit-exceeded': 400,
  'decision-unauthorized': 403,
  'approver-not-listed': 403,
  'entry-not-found': 404,
  'entry-retired': 404,
};

/** Why a reviewer's request was refused. */
export class ReviewError extends Error {
  override name = 'ReviewError';
  /** As in HTTP. 409 means that the entry's state does not allow it. */
  readonly status: 400 | 403 | 404 | 409;

  constructor(
    readonly code: ReviewErrorCode,
    message: string,
    readonly details: JsonObject = {},
  ) {
    super(message);
    this.status = HTTP_STATUS[code] ?? 409;
  }
}

export function asReviewError(error: unknown): unknown {
  if (error instanceof Refusal) return new ReviewError(error.code, error.message, error.details);
  if (error instanceof WriteFailure)
    return new ReviewError('entry-outdated', error.why, { failure: error.outcome.code });
  return error instanceof CallerError ? new ReviewError('invalid-request', error.message) : error;
}
