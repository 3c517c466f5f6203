import type { WideScope } from '../docket/docket.js';

export interface SweeperOptions {
  /** Every tenant by default. */
  readonly scope?: WideScope | undefined;
  /** The pause between sweeps. 30 seconds by default. */
  readonly intervalMs?: number | undefined;
  /** How long before its deadline an entry's one `docket-expiring` is sent. 2 minutes by default. */
  readonly warnAheadMs?: number | undefined;
  /** 100 by default. */
  readonly batchSize?: number | undefined;
  /** The most batches that each phase takes in one sweep. 10 by default. */
  readonly maxBatches?: number | undefined;
  /** Settled entries older than this are replaced by tombstones. By default they are kept for ever. */
  readonly retentionMs?: number | undefined;
  /** Is told when a timed sweep fails. The next one runs all the same. */
  readonly onError?: ((error: unknown) => void) | undefined;
}

/** How many entries each phase handled. */
export type SweepReport = Readonly<Record<'expired' | 'warned' | 'resent' | 'retired', number>>;

export interface Sweeper {
  /** Each phase has its own budget and resumes where it stopped. One that fails does not stop the others. */
  sweep(): Promise<SweepReport>;
  /** Sweeps now and on a timer that does not keep the process alive, and reports the pending gauge. */
  start(): Sweeper;
  /** Resolves when the sweep in progress has ended. */
  stop(): Promise<void>;
}
