import type { Clock } from '../common/clock.js';
import { changeOf, ENTRY_EVENTS_BETWEEN, type EntryEventRow, STRIDE } from './audit/entry-changes.js';
import type { ClaimOptions, Notice, Outbox } from './outbox.js';
import { type Database, forUpdate, query, type Work } from './sql/database.js';
import { keyOf } from './sql/key-of.js';
import type { EntryChange } from './storage.js';

type StoredNotice = Omit<Notice, 'attempt'>;

/**
 * Notices are drawn from the audit chain when a sender asks for them. So filing pays nothing for them, and
 * a process that knows of no webhook, such as the command line, still causes them.
 */
export class SqlOutbox implements Outbox {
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

  claim(options: ClaimOptions): Promise<Notice[]> {
    return this.database.transaction(() => this.#claim(options, this.clock.now().getTime()));
  }

  /** The row stays while it may be needed to stop a second `expiring` notice. */
  async finish({ id }: Notice): Promise<void> {
    await this.database.all(
      'UPDATE countersign.outbox SET due_at = NULL WHERE receiver = $1 AND id = $2',
      this.receiver,
      id,
    );
  }

  async retry({ id, attempt }: Notice, delayMs: number): Promise<void> {
    await this.database.all(
      `UPDATE countersign.outbox SET due_at = $4
       WHERE receiver = $1 AND id = $2 AND attempts = $3 AND due_at IS NOT NULL`,
      this.receiver,
      id,
      attempt,
      this.clock.now().getTime() + Math.ceil(delayMs),
    );
  }

  *#claim({ limit, leaseMs, expiringWithinMs }: ClaimOptions, now: number): Work<Notice[]> {
    // This takes the receiver's lock, so the rest runs in one process at a time.
    yield* this.#drawFromChain(now);
    yield* this.#drawExpiring(now, now + expiringWithinMs);
    yield* query(
      'DELETE FROM countersign.outbox WHERE receiver = $1 AND due_at IS NULL AND keep_until <= $2',
      this.receiver,
      now,
    );
    const rows = yield* query<{ place: number; notice: string; attempts: number }>(
      `UPDATE countersign.outbox SET due_at = $3, attempts = attempts + 1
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

  *#drawFromChain(now: number): Work<void> {
    const [place] = yield* query<{ seq: number }>(
      `SELECT seq FROM countersign.outbox_receivers WHERE receiver = $1 ${forUpdate(this.database)}`,
      this.receiver,
    );
    const [head] = yield* query<{ seq: number; start_seq: number }>(
      'SELECT seq, start_seq FROM countersign.audit_head',
    );
    if (!place || !head || place.seq >= head.seq) return;
    let seq = Math.max(place.seq, head.start_seq);
    let events: EntryEventRow[] = [];
    while (seq < head.seq && events.length === 0) {
      const through = Math.min(head.seq, seq + STRIDE);
      events = yield* query<EntryEventRow>(ENTRY_EVENTS_BETWEEN, seq, through);
      seq = through;
    }
    const rows = events.flatMap((event) => {
      const change = changeOf(event.content);
      const kind = noticeKindOf(change);
      return kind ? [this.#rowOf({ ...change, id: `${kind}-${event.seq}`, kind }, now, 0)] : [];
    });
    if (rows.length > 0) yield { table: 'countersign.outbox', rows };
    yield* query('UPDATE countersign.outbox_receivers SET seq = $2 WHERE receiver = $1', this.receiver, seq);
  }

  *#drawExpiring(now: number, until: number): Work<void> {
    const entries = yield* query<{ seq: number; body: string; ends_at: number }>(
      `SELECT seq, body, ends_at FROM countersign.entries
       WHERE state = 'pending' AND ends_at > $2 AND ends_at <= $3 AND NOT EXISTS
         (SELECT 1 FROM countersign.outbox WHERE receiver = $1 AND id = 'expiring-' || seq)
       ORDER BY ends_at LIMIT 500`,
      this.receiver,
      now,
      until,
    );
    const rows = entries.map(({ seq, body, ends_at }) => {
      const { tenantId, entryId } = JSON.parse(body).entry;
      return this.#rowOf(
        { id: `expiring-${seq}`, kind: 'expiring', tenantId, entryId, status: 'pending', execution: null },
        now,
        ends_at,
      );
    });
    if (rows.length > 0) yield { table: 'countersign.outbox', rows };
  }

  #rowOf(notice: StoredNotice, now: number, keepUntil: number): Record<string, string | number> {
    return {
      receiver: this.receiver,
      id: notice.id,
      tenant: keyOf(notice.tenantId),
      notice: JSON.stringify(notice),
      due_at: now,
      keep_until: keepUntil,
    };
  }
}

function noticeKindOf({ kind, status }: EntryChange): Notice['kind'] | null {
  if (kind === 'proposal') return 'filed';
  if (kind === 'execution') return 'reported';
  return status === 'pending' ? null : 'settled';
}
