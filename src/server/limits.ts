export const DEFAULT_PORT = 4747;

/** Each is for one process. */
export interface ServerLimits {
  readonly maxBodyBytes: number;
  /** Requests a second from one principal or reviewer. */
  readonly rateLimit: number;
  /** How long requests under way may take to finish once the server is told to stop. */
  readonly shutdownSeconds: number;
}

export const DEFAULT_SERVER_LIMITS: ServerLimits = {
  maxBodyBytes: 1_048_576,
  rateLimit: 200,
  shutdownSeconds: 10,
};
