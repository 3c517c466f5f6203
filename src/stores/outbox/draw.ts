// Notices are drawn from the Docket when a sender asks for them. So filing pays nothing for them, and a process
// that knows of no webhook, such as the command line, still causes them.
import { changeOf, ENTRY_EVENTS_BETWEEN, type EntryEventRow, STRIDE } from '../audit/entry-changes.js';
import type { Notice } from '../outbox.js';
import { type Database, query, type Work } from '../sql/database.js';
import { keyOf, textOfKey } from '../sql/key-of.js';
import type { EntryChange } from '../storage.js';

const ENTRIES_AT_ONCE = 500;

/** A place among the pending entries, in the order of their deadlines. */
export type Deadline = readonly [endsAt: number, seq: number];

function noticeKindOf({ kind, status }: EntryChange): Notice['kind'] | null {
  if (kind === 'proposal') return 'filed';
  if (kind === 'execution') return 'reported';
  return status === 'pending' ? null : 'settled';
}

const rowOf = (
  receiver: string,
  notice: Omit<Notice, 'attempt'>,
  now: number,
  keepUntil: number,
): Record<string, string | number> => ({
  receiver,
  id: notice.id,
  tenant: keyOf(notice.tenantId),
  notice: JSON.stringify(notice),
  due_at: now,
  due_set_at: now,
  keep_until: keepUntil,
});

/** Draws from one stride of the audit chain after `seq`. True if the chain goes on. */
export function* drawFromChain(receiver: string, seq: number, now: number): Work<boolean> {
  const [head] = yield* query<{ seq: number; start_seq: number }>(
    'SELECT seq, start_seq FROM countersign.audit_head',
  );
  if (!head || seq >= head.seq) return false;
  const after = Math.max(seq, head.start_seq);
  const through = Math.min(head.seq, after + STRIDE);
  const rows = (yield* query<EntryEventRow>(ENTRY_EVENTS_BETWEEN, after, through)).flatMap((event) => {
    const change = changeOf(event.content);
    const kind = noticeKindOf(change);
    return kind ? [rowOf(receiver, { ...change, id: `${kind}-${event.seq}`, kind }, now, 0)] : [];
  });
  if (rows.length > 0) yield { table: 'countersign.outbox', rows };
  yield* query('UPDATE countersign.outbox_receivers SET seq = $2 WHERE receiver = $1', receiver, through);
  return through < head.seq;
}

interface Expiring {
  readonly seq: number;
  readonly ends_at: number;
  readonly tenant: string;
  readonly entry_id: string;
  /** Only where a name was too long for its column. */
  readonly body: string | null;
  readonly is_told: number | null;
}

/** Draws from some of the entries that end after `from` and by `until`. Gives where to go on, if there are more. */
export function* drawExpiring(
  { dialect }: Database,
  receiver: string,
  from: Deadline | null,
  now: number,
  until: number,
): Work<Deadline | null> {
  const [endsAt, seq] = from && from[0] > now ? from : [now + 1, 0];
  const entries = yield* query<Expiring>(
    `SELECT seq, ends_at, tenant, entry_id,
       CASE WHEN '\\h' IN (substr(tenant, 1, 2), substr(entry_id, 1, 2)) THEN body END AS body,
       (SELECT 1 FROM countersign.outbox WHERE receiver = $1 AND id = 'expiring-' || seq) AS is_told
     FROM countersign.entries ${dialect === 'sqlite' ? 'INDEXED BY entries_by_end' : ''}
     WHERE state <> 'outstanding' AND state = 'pending' AND (ends_at, seq) > ($2, $3) AND ends_at <= $4
     ORDER BY ends_at, seq LIMIT ${ENTRIES_AT_ONCE}`,
    receiver,
    endsAt,
    seq,
    until,
  );
  const rows = entries
    .filter(({ is_told }) => is_told === null)
    .map(({ seq, ends_at, tenant, entry_id, body }) => {
      const { tenantId, entryId } = body
        ? JSON.parse(body).entry
        : { tenantId: textOfKey(tenant), entryId: textOfKey(entry_id) };
      const notice = { tenantId, entryId, status: 'pending', execution: null };
      return rowOf(receiver, { id: `expiring-${seq}`, kind: 'expiring', ...notice }, now, ends_at);
    });
  if (rows.length > 0) yield { table: 'countersign.outbox', rows };
  const last = entries[ENTRIES_AT_ONCE - 1];
  return last ? [last.ends_at, last.seq] : null;
}
