import type { WideScope } from '../../docket/docket.js';
import { enqueue } from '../audit/append.js';
import { removalEvent } from '../audit/removal.js';
import { Parameters } from '../docket/selection.js';
import { type Database, forUpdate, query, type Work } from '../sql/database.js';
import { itemsOf } from '../sql/lists.js';
import type { Size } from './message-batch.js';

/** A batch is within these, or else is one conversation, since SQLite holds the event loop while it deletes. */
const BATCH = { conversations: 100, messages: 2000, bytes: 2 ** 20 };

interface Removal {
  readonly removed: number;
  readonly more: boolean;
}

export function* deleteConversations(database: Database, ids: readonly number[]): Work<void> {
  const { value, among } = itemsOf(database.dialect, ids);
  for (const table of ['conversation_parts', 'conversations'])
    yield* query(`DELETE FROM countersign.${table} WHERE id ${among('$1')}`, value);
}

/** A purge, which has no cut-off, waits for a conversation that is being written. Retention passes over it. */
function* removeBatch(database: Database, scope: WideScope, olderThan: Date | null): Work<Removal> {
  const parameters = new Parameters();
  const before = parameters.add(olderThan?.getTime() ?? Number.MAX_SAFE_INTEGER);
  const found = yield* query<Size & { id: number }>(
    `SELECT id, messages, bytes FROM countersign.conversations WHERE changed_at < ${before}${parameters.matching(scope)}
     ORDER BY changed_at LIMIT ${BATCH.conversations} ${forUpdate(database, olderThan ? 'SKIP LOCKED' : '')}`,
    ...parameters.values,
  );
  const ids: number[] = [];
  let [messages, bytes] = [0, 0];
  for (const head of found) {
    messages += head.messages;
    bytes += head.bytes;
    if (ids.length > 0 && (messages > BATCH.messages || bytes > BATCH.bytes)) break;
    ids.push(head.id);
  }
  if (ids.length > 0) yield* deleteConversations(database, ids);
  return { removed: ids.length, more: ids.length < found.length || found.length === BATCH.conversations };
}

/** Removes one batch of those last changed before `olderThan`. Each goes whole: a model refuses half a history. */
export function* retireConversations(
  database: Database,
  scope: WideScope,
  olderThan: Date,
  now: Date,
): Work<Removal> {
  const batch = yield* removeBatch(database, scope, olderThan);
  const detail = { tenant: scope.tenantId ?? null, olderThan: olderThan.toISOString() };
  if (batch.removed > 0)
    yield* enqueue(removalEvent('retention', now, { ...detail, conversations: batch.removed }));
  return batch;
}

export async function purgeConversations(database: Database, tenantId: string, now: Date): Promise<void> {
  for (let more = true; more; )
    more = await database.transaction(function* () {
      const batch = yield* removeBatch(database, { tenantId }, null);
      if (batch.removed > 0)
        yield* enqueue(removalEvent('purge', now, { tenant: tenantId, conversations: batch.removed }));
      return batch.more;
    });
}
