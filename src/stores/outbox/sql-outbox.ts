import { CLOCK_SKEW_MS, type Clock } from '../../common/clock.js';
import type { ClaimOptions, Notice, Outbox, ReceiverState } from '../outbox.js';
import { type Database, forUpdate, query, type SqlValue, type Work } from '../sql/database.js';
import { keyOf } from '../sql/key-of.js';
import { type Deadline, drawExpiring, drawFromChain } from './draw.js';

const NOTICES_AT_ONCE = 500;

interface ReceiverRow {
  readonly seq: number;
  readonly paused_at: number;
  readonly paused_until: number;
  readonly dropped: number;
}

const RECEIVER =
  'SELECT seq, paused_at, paused_until, dropped FROM countersign.outbox_receivers WHERE receiver = $1';

const someNotices = (condition: string): string =>
  `place IN (SELECT place FROM countersign.outbox WHERE receiver = $1 AND ${condition} LIMIT ${NOTICES_AT_ONCE})`;

function stateOf(row: ReceiverRow | undefined, now: number): ReceiverState {
  if (!row || row.dropped) return 'dropped';
  return now < row.paused_until && row.paused_at <= now + CLOCK_SKEW_MS ? 'paused' : 'open';
}

export class SqlOutbox implements Outbox {
  #expiringFrom: Deadline | null = null;

  private constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly receiver: string,
  ) {}

  static async open(database: Database, clock: Clock, name: string): Promise<Outbox> {
    await database.all(
      `INSERT INTO countersign.outbox_receivers (receiver, seq)
       VALUES ($1, (SELECT seq FROM countersign.audit_head)) ON CONFLICT DO NOTHING`,
      keyOf(name),
    );
    return new SqlOutbox(database, clock, keyOf(name));
  }

  /** Gives how many receivers were paused or dropped. One that was dropped hears of changes from now on. */
  static async resumeAll(database: Database, clock: Clock): Promise<number> {
    const resumed = await database.all(
      `UPDATE countersign.outbox_receivers SET dropped = 0, paused_until = 0,
         seq = CASE dropped WHEN 0 THEN seq ELSE (SELECT seq FROM countersign.audit_head) END
       WHERE dropped = 1 OR paused_until > $1 RETURNING receiver`,
      clock.now().getTime(),
    );
    return resumed.length;
  }

  async state(): Promise<ReceiverState> {
    const [row] = await this.database.all<ReceiverRow>(RECEIVER, this.receiver);
    return stateOf(row, this.#now());
  }

  async claim(options: ClaimOptions, signal?: AbortSignal): Promise<Notice[]> {
    for (;;) {
      const { notices, more } = await this.database.transaction(() => this.#claim(options, this.#now()));
      if (notices.length > 0 || !more || signal?.aborted) return notices;
    }
  }

  /** The row stays while it may be needed to stop a second `expiring` notice. */
  async finish({ id }: Notice): Promise<void> {
    await this.database.all(
      'UPDATE countersign.outbox SET due_at = NULL WHERE receiver = $1 AND id = $2',
      this.receiver,
      id,
    );
  }

  retry(notice: Notice, delayMs: number): Promise<void> {
    return this.#putBack(notice, this.#now() + Math.ceil(delayMs), notice.attempt);
  }

  release(notice: Notice, { wasTried }: { readonly wasTried: boolean }): Promise<void> {
    return this.#putBack(notice, 0, notice.attempt - (wasTried ? 0 : 1));
  }

  pause(forMs: number): Promise<void> {
    const now = this.#now();
    return this.#setReceiver('paused_at = $2, paused_until = $3', now, now + Math.ceil(forMs));
  }

  drop(): Promise<void> {
    return this.#setReceiver('dropped = 1');
  }

  #now(): number {
    return this.clock.now().getTime();
  }

  async #setReceiver(changes: string, ...values: SqlValue[]): Promise<void> {
    const text = `UPDATE countersign.outbox_receivers SET ${changes} WHERE receiver = $1`;
    await this.database.all(text, this.receiver, ...values);
  }

  async #putBack({ id, attempt }: Notice, dueAt: number, attempts: number): Promise<void> {
    await this.database.all(
      `UPDATE countersign.outbox SET due_at = $4, due_set_at = $5, attempts = $6
       WHERE receiver = $1 AND id = $2 AND attempts = $3 AND due_at IS NOT NULL`,
      this.receiver,
      id,
      attempt,
      dueAt,
      this.#now(),
      attempts,
    );
  }

  /** One slice of the work, however much has piled up. */
  *#claim(options: ClaimOptions, now: number): Work<{ notices: Notice[]; more: boolean }> {
    const { database, receiver } = this;
    // This takes the receiver's lock, so the rest runs in one process at a time.
    const [row] = yield* query<ReceiverRow>(`${RECEIVER} ${forUpdate(database)}`, receiver);
    const state = stateOf(row, now);
    if (!row || state === 'dropped') return { notices: [], more: yield* this.#remove('true') };
    if (state === 'paused') return { notices: [], more: false };

    const chainGoesOn = yield* drawFromChain(receiver, row.seq, now);
    const until = now + options.expiringWithinMs;
    this.#expiringFrom = yield* drawExpiring(database, receiver, this.#expiringFrom, now, until);
    const moreAreFinished = yield* this.#remove('due_at IS NULL AND keep_until <= $2', now);
    // What was put off while the clock was ahead would wait until it got there again.
    yield* query(
      `UPDATE countersign.outbox SET due_at = 0, due_set_at = 0
       WHERE ${someNotices('due_at IS NOT NULL AND due_set_at > $2')}`,
      receiver,
      now + CLOCK_SKEW_MS,
    );
    const more = chainGoesOn || moreAreFinished || this.#expiringFrom !== null;
    return { notices: yield* this.#lease(options, now), more };
  }

  /** True if there may be more. */
  *#remove(condition: string, ...values: SqlValue[]): Work<boolean> {
    const text = `DELETE FROM countersign.outbox WHERE ${someNotices(condition)} RETURNING place`;
    return (yield* query(text, this.receiver, ...values)).length === NOTICES_AT_ONCE;
  }

  *#lease({ limit, leaseMs }: ClaimOptions, now: number): Work<Notice[]> {
    const rows = yield* query<{ place: number; notice: string; attempts: number }>(
      `UPDATE countersign.outbox SET due_at = $3, due_set_at = $2, attempts = attempts + 1
       WHERE due_at <= $2 AND place IN (SELECT place FROM countersign.outbox
         WHERE receiver = $1 AND due_at <= $2 ORDER BY due_at, place LIMIT $4)
       RETURNING place, notice, attempts`,
      this.receiver,
      now,
      now + leaseMs,
      limit,
    );
    return rows
      .sort((a, b) => a.place - b.place)
      .map(({ notice, attempts }) => ({ ...JSON.parse(notice), attempt: attempts }));
  }
}
