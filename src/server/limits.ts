export const DEFAULT_PORT = 4747;

/** Each is for one process. */
export interface ServerLimits {
  readonly maxBodyBytes: number;
  /** Requests a second from one principal or reviewer. */
  readonly rateLimit: number;
  /** How long the process may take to end once it is told to stop. */
  readonly shutdownSeconds: number;
}

export const DEFAULT_SERVER_LIMITS: ServerLimits = {
  maxBodyBytes: 1_048_576,
  rateLimit: 200,
  shutdownSeconds: 10,
};

/** Requests are cut off early enough for their queries to be cancelled and the audit log stored. That takes a second at least. */
export function shutdownTimes(seconds: number): { readonly requestsMs: number; readonly exitMs: number } {
  const ms = seconds * 1000;
  const closingMs = Math.min(Math.max(ms / 4, 600), 2000);
  return { requestsMs: Math.max(0, ms - closingMs), exitMs: Math.max(ms, 1000) - 150 };
}
