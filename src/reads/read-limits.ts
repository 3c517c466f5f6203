export interface ReadLimits {
  readonly maxRows: number;
  readonly maxBytes: number;
  readonly timeoutMs: number;
}

/** Sized for a model's context. A contract's `max_query_time_seconds` replaces the timeout. */
export const DEFAULT_READ_LIMITS: ReadLimits = { maxRows: 1000, maxBytes: 1_000_000, timeoutMs: 30_000 };
