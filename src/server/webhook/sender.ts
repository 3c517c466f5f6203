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
import { ANSWER_WITHIN_MS, type Failure, post, type Receiver } from './receiver.js';

const POLL_MS = 1000;
/** A receiver that hangs must not hold up a shutdown. */
const STOP_WITHIN_MS = 1000;
const BATCH = 5;
const CLAIM = { limit: BATCH, leaseMs: (BATCH + 1) * ANSWER_WITHIN_MS, expiringWithinMs: 5 * 60_000 };
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 3_600_000;
/** About a day. */
const MOST_ATTEMPTS = 35;
const LONGEST_PAUSE_MS = 86_400_000;
const GONE = 410;
const TOO_MANY_REQUESTS = 429;
const DROPPED =
  'The webhook answered 410 Gone, so it is dropped and gets no notices. Set another --webhook-url, or run "countersign docket resume-webhooks" to use this one again.';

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
    const outbox = await options.storage.outbox(`webhook ${hashOfSecret(options.receiver.url)}`);
    if ((await outbox.state()) === 'dropped') options.log.warn(DROPPED);
    return new WebhookSender(options, outbox);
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
      const notices = await this.outbox.claim(CLAIM, signal);
      if (notices.length === 0) return;
      for (const notice of notices) {
        // This process or another may have heard from the receiver since the claim.
        const maySend = !signal.aborted && (await this.outbox.state()) === 'open';
        await (maySend ? this.#send(notice) : this.outbox.release(notice, { wasTried: false }));
      }
    }
  }

  async #send(notice: Notice): Promise<void> {
    const { receiver, clock, origin } = this.options;
    const { entryId, kind } = notice;
    const entry = await this.#entryOf(notice);
    if (!entry || (kind === 'expiring' && entry.status !== 'pending')) return this.outbox.finish(notice);
    const body = messageOfNotice(notice, entry, origin());
    this.#posting = new AbortController();
    const failure = await post(receiver, `${entryId}-${notice.id}`, body, clock.now(), this.#posting);
    return failure ? this.#failed(notice, failure) : this.outbox.finish(notice);
  }

  async #failed(notice: Notice, { cause, status, retryAfterMs }: Failure): Promise<void> {
    const { log } = this.options;
    const { entryId, kind, attempt } = notice;
    const line = { entryId, event: kind, attempt, cause };
    if (status === GONE) {
      log.error(line, DROPPED);
      return this.outbox.drop();
    }
    const backOffMs = Math.min(FIRST_RETRY_MS * 2 ** (attempt - 1), LONGEST_RETRY_MS);
    const wantsPause = status === TOO_MANY_REQUESTS || retryAfterMs !== null;
    if (wantsPause) {
      const pauseMs = Math.min(Math.max(backOffMs, retryAfterMs ?? 0), LONGEST_PAUSE_MS);
      await this.outbox.pause(pauseMs);
      log.warn({ ...line, pauseSeconds: pauseMs / 1000 }, 'The webhook is paused, and its notices wait.');
    }
    if (attempt >= MOST_ATTEMPTS) {
      log.error(line, 'The webhook failed, and this notice is given up.');
      return this.outbox.finish(notice);
    }
    if (wantsPause) return this.outbox.release(notice, { wasTried: true });
    log.warn(line, 'The webhook failed, and will be tried again.');
    return this.outbox.retry(notice, backOffMs);
  }

  /** Null once retention or a purge has removed it. */
  #entryOf({ tenantId, entryId }: Notice): Promise<ReviewView | null> {
    return this.#reviews
      .get({ role: 'operator', tenant: tenantId }, entryId)
      .catch((error: unknown) => (error instanceof ReviewError ? null : Promise.reject(error)));
  }
}
