import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Clock } from '../../common/clock.js';
import { hashOfSecret } from '../../identity/secrets.js';
import type { Notice, Outbox } from '../../stores/outbox.js';
import type { Storage } from '../../stores/storage.js';
import { ReviewError } from '../../writes/review/review-error.js';
import type { ReviewView } from '../../writes/review/review-view.js';
import { createReviews, type Reviews } from '../../writes/review/reviews.js';
import { logFailure } from '../log.js';
import { messageOfNotice } from './message.js';
import { ANSWER_WITHIN_MS, post, type Receiver } from './receiver.js';

const POLL_MS = 1000;
/** A receiver that hangs must not hold up a shutdown. */
const STOP_WITHIN_MS = 1000;
const BATCH = 5;
const CLAIM = { limit: BATCH, leaseMs: (BATCH + 1) * ANSWER_WITHIN_MS, expiringWithinMs: 5 * 60_000 };
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 3_600_000;
/** About a day. */
const MOST_ATTEMPTS = 35;

export interface WebhookOptions {
  readonly receiver: Receiver;
  readonly storage: Storage;
  readonly clock: Clock;
  readonly log: Logger;
  /** Of the inbox, if there is one. */
  origin(): string | null;
}

/** Processes that share a Docket and a receiver's URL share one queue, so each notice goes out from one of them. */
export class WebhookSender {
  readonly #reviews: Reviews;
  readonly #stopping = new AbortController();
  #running: Promise<void> | null = null;
  #posting: AbortController | null = null;

  private constructor(
    private readonly options: WebhookOptions,
    private readonly outbox: Outbox,
  ) {
    this.#reviews = createReviews(options);
  }

  /** Changes from now on are queued, whether or not it is started. */
  static async open(options: WebhookOptions): Promise<WebhookSender> {
    return new WebhookSender(
      options,
      await options.storage.outbox(`webhook ${hashOfSecret(options.receiver.url)}`),
    );
  }

  start(): void {
    const { signal } = this.#stopping;
    const run = async (): Promise<void> => {
      do await this.sendDue().catch((error: unknown) => logFailure(this.options.log, error));
      while (await sleep(POLL_MS, true, { signal }).catch(() => false));
    };
    this.#running ??= run();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    const cutOff = setInterval(() => this.#posting?.abort(new Error('stopping')), STOP_WITHIN_MS);
    await this.#running;
    clearInterval(cutOff);
  }

  async sendDue(): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      const notices = await this.outbox.claim(CLAIM);
      if (notices.length === 0) return;
      for (const notice of notices)
        await (signal.aborted ? this.outbox.retry(notice, 0) : this.#send(notice));
    }
  }

  async #send(notice: Notice): Promise<void> {
    const { receiver, clock, log, origin } = this.options;
    const { entryId, kind, attempt } = notice;
    const entry = await this.#entryOf(notice);
    if (!entry || (kind === 'expiring' && entry.status !== 'pending')) return this.outbox.finish(notice);
    const body = messageOfNotice(notice, entry, origin());
    this.#posting = new AbortController();
    const failure = await post(receiver, `${entryId}-${notice.id}`, body, clock.now(), this.#posting);
    if (!failure) return this.outbox.finish(notice);

    const line = { entryId, event: kind, attempt, cause: failure.cause };
    if (attempt >= MOST_ATTEMPTS) {
      log.error(line, 'The webhook failed, and this notice is given up.');
      return this.outbox.finish(notice);
    }
    log.warn(line, 'The webhook failed, and will be tried again.');
    const delayMs = Math.max(FIRST_RETRY_MS * 2 ** (attempt - 1), failure.retryAfterMs);
    return this.outbox.retry(notice, Math.min(delayMs, LONGEST_RETRY_MS));
  }

  /** Null once retention or a purge has removed it. */
  #entryOf({ tenantId, entryId }: Notice): Promise<ReviewView | null> {
    return this.#reviews
      .get({ role: 'operator', tenant: tenantId }, entryId)
      .catch((error: unknown) => (error instanceof ReviewError ? null : Promise.reject(error)));
  }
}
