import { searchOf } from '../shell/paths.js';
import type { ErrorBody, SessionEnd } from './types.js';

/** Kept in localStorage, which unlike a cookie is not shared with other ports of this host. */
export const CSRF_KEY = 'countersign.csrf';
const PATIENCE_MS = 30_000;

export class ApiError extends Error {
  override name = 'ApiError';
  readonly code: string;
  /** Of a refused correction, a sentence each. */
  readonly faults: readonly string[];
  readonly correctionsKept: boolean;
  /** Of an entry that retention has removed. */
  readonly execution: string | null;
  /** Why the cookie's session is over. */
  readonly session: SessionEnd | null;

  constructor(
    readonly status: number,
    { code, message, details }: ErrorBody['error'],
  ) {
    super(message);
    const {
      faults = [],
      reason,
      execution,
      session,
    }: { faults?: string[]; reason?: string; execution?: string; session?: SessionEnd } = details ?? {};
    this.code = code;
    this.session = session ?? null;
    this.faults = faults;
    this.execution = execution ?? null;
    this.correctionsKept = reason === 'amendments-preserved';
  }
}

export const isRefusal = (error: unknown, status: number): error is ApiError =>
  error instanceof ApiError && error.status === status;

export async function request<Answer>(method: string, path: string, body?: object): Promise<Answer> {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: { 'Content-Type': 'application/json', 'X-CSRF-Token': localStorage.getItem(CSRF_KEY) ?? '' },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch((cause: unknown) => {
    const doubt = method === 'GET' ? '' : ' It may not have received this. Trying again is safe.';
    throw new Error(`The server did not answer.${doubt}`, { cause });
  });
  const { ok, status } = response;
  if (ok) return status === 204 ? (null as Answer) : response.json();
  // A proxy's error page is not JSON.
  const refusal: ErrorBody | null = await response.json().catch(() => null);
  throw new ApiError(status, refusal?.error ?? { code: 'http', message: `The server answered ${status}.` });
}

export function get<Answer>(path: string, query: Record<string, string> = {}): Promise<Answer> {
  return request('GET', path + searchOf(query));
}
