import type { AuditEvent, ChainPoint } from '../../audit/audit-log.js';
import { contentOf, digestOf, nextPoint } from '../../audit/chain.js';
import { queueForIndex } from '../search/word-writes.js';
import { type Database, forUpdate, query, type Work } from '../sql/database.js';
import { keyOrNull } from '../sql/key-of.js';

const SEAL_BATCH = 250;

/** An event with its stored text. */
export interface Draft extends Pick<AuditEvent, 'at' | 'kind' | 'tenant'> {
  readonly content: string;
}

export const draftOf = (event: AuditEvent): Draft => ({
  at: event.at,
  kind: event.kind,
  tenant: event.tenant,
  content: contentOf(event),
});

/** Records an event in the caller's transaction. It takes no lock on the chain: `seal` chains it later. */
export const enqueue = (event: AuditEvent): Work<void> => enqueueContent(contentOf(event));

export function* enqueueContent(content: string): Work<void> {
  yield* query('INSERT INTO countersign.audit_queue (content) VALUES ($1)', content);
}

/** The head's row is the lock by which several processes share one chain. */
export function* lockHead(database: Database): Work<ChainPoint> {
  const [head] = yield* query<ChainPoint>(
    `SELECT seq, hash FROM countersign.audit_head ${forUpdate(database)}`,
  );
  if (!head) throw new Error('The audit log has lost its head record. Restore the Docket from a backup.');
  return head;
}

export function* append(head: ChainPoint, drafts: readonly Draft[]): Work<void> {
  if (drafts.length === 0) return;
  let last = head;
  const rows = drafts.map(({ tenant, kind, content }) => {
    last = nextPoint(last, digestOf(content));
    return { seq: last.seq, hash: last.hash, tenant: keyOrNull(tenant), kind, content };
  });
  yield { table: 'countersign.audit', rows };
  yield* query('UPDATE countersign.audit_head SET seq = $1, hash = $2', last.seq, last.hash);
}

/** Chains the queued events and `calls`. True if more may be queued. */
export function* seal(database: Database, calls: readonly Draft[]): Work<boolean> {
  const head = yield* lockHead(database);
  const queued = yield* query<{ id: number; content: string }>(
    `DELETE FROM countersign.audit_queue
     WHERE id IN (SELECT id FROM countersign.audit_queue ORDER BY id LIMIT ${SEAL_BATCH})
     RETURNING id, content`,
  );
  const events = queued
    .sort((a, b) => a.id - b.id)
    .map(({ content }) => ({ ...JSON.parse(content), content }));
  yield* append(head, interleave(events, calls));
  yield* queueForIndex(events);
  // NOTIFY serialises the commits that send it, which is why a filing does not send its own.
  if (events.length > 0 && database.dialect === 'postgres') yield { script: 'NOTIFY countersign' };
  return queued.length === SEAL_BATCH;
}

/** By time, but each list keeps its own order: the clocks of two processes may disagree. */
function interleave(events: readonly Draft[], calls: readonly Draft[]): Draft[] {
  const merged: Draft[] = [];
  let next = 0;
  for (const event of events) {
    for (let call = calls[next]; call && call.at <= event.at; call = calls[++next]) merged.push(call);
    merged.push(event);
  }
  return merged.concat(calls.slice(next));
}
