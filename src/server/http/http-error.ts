import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Logger } from 'pino';
import { messageOf } from '../../common/setup-error.js';
import { UnfitCredential } from '../../identity/agent-caller.js';
import { IssuerError } from '../../identity/issuer-error.js';
import { StorageError } from '../../stores/storage-error.js';
import { ReviewError } from '../../writes/review/review-error.js';
import type { ErrorBody } from '../api-types.js';
import { logFailure } from '../log.js';
import type { Exchange } from './context.js';

export type HttpErrorCode =
  | 'body-too-large'
  | 'caller-invalid'
  | 'contract-not-published'
  | 'csrf-token-invalid'
  | 'database-unavailable'
  | 'docket-unavailable'
  | 'host-not-allowed'
  | 'internal-error'
  | 'invalid-request'
  | 'issuer-unavailable'
  | 'method-not-allowed'
  | 'no-contract'
  | 'no-issuer'
  | 'not-found'
  | 'origin-not-allowed'
  | 'rate-limited'
  | 'unauthenticated'
  | 'wrong-role';

export class HttpError extends Error {
  override name = 'HttpError';

  constructor(
    readonly status: ContentfulStatusCode,
    readonly code: HttpErrorCode,
    message: string,
    readonly headers: Record<string, string> = {},
    readonly details?: object,
  ) {
    super(message);
  }
}

export function errorResponse(c: Exchange, error: unknown, log: Logger): Response {
  const refusal = error instanceof HttpError || error instanceof ReviewError ? error : failure(error, log);
  const { status, code, message, details } = refusal;
  c.set('code', code);
  const headers = refusal instanceof HttpError ? refusal.headers : {};
  return c.json({ error: { code, message, details } } satisfies ErrorBody, status, headers);
}

/** The operator gets the error itself; the caller only learns whether trying again can help. */
function failure(error: unknown, log: Logger): HttpError {
  if (error instanceof UnfitCredential) {
    log.warn(messageOf(error.cause ?? error));
    return new HttpError(403, 'caller-invalid', error.message);
  }
  logFailure(log, error);
  const soon = { 'Retry-After': '1' };
  if (error instanceof StorageError)
    return new HttpError(503, 'docket-unavailable', 'The Docket is unavailable. Try again.', soon);
  if (error instanceof IssuerError)
    return new HttpError(503, 'issuer-unavailable', 'The OIDC issuer is unavailable. Try again.', soon);
  return new HttpError(500, 'internal-error', "The server failed. The cause is in its operator's log.");
}
