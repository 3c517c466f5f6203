import type { Clock } from '../common/clock.js';
import type { ReadingOptions } from './open-reading.js';

export interface GatewayOptions extends ReadingOptions {
  /** `sqlite:PATH`, `postgres://…` or `memory:`. By default, a file in `.countersign/` beside the contract. */
  readonly docket?: string | undefined;
  /** `false` keeps reads and refusals out of the audit log. Writes are always in it. */
  readonly auditReads?: boolean | undefined;
  /**
   * What a model is given of a reply is cut to fit this many tokens. 10,000 by default, unless `maxRows` or
   * `maxBytes` is set to its own default or more.
   */
  readonly maxReplyTokens?: number | undefined;
  /** Settled entries and audit records older than this are removed. By default they are kept for ever. */
  readonly retentionDays?: number | undefined;
  /** A budget starts afresh after this long with no query. 300 by default. */
  readonly budgetIdleSeconds?: number | undefined;
  /** A metric or domain reviewed longer ago than this is marked stale. 90 by default. */
  readonly staleAfterDays?: number | undefined;
  /** Where a person can review an entry. The agent is given it, so it must sign no one in. */
  readonly reviewUrl?: ((entryId: string) => string | null) | undefined;
  readonly clock?: Clock | undefined;
}
