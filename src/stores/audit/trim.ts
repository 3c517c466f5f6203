import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ChainPoint } from '../../audit/audit-log.js';
import { type ChainSource, verifyChain } from '../../audit/verify-chain.js';
import type { JsonObject } from '../../common/json.js';
import { type Database, query, type Work } from '../sql/database.js';
import { append, draftOf, lockHead } from './append.js';
import { removalEvent } from './removal.js';
import { type RetentionPoint, retentionPoint } from './retention-point.js';
import { AUDIT_COLUMNS, type AuditRow, linkOf, StoredChain } from './stored-chain.js';

const RETENTION_RECORDS = `SELECT ${AUDIT_COLUMNS} FROM countersign.audit
  WHERE tenant IS NULL AND kind = 'retention' AND seq <= $1 ORDER BY tenant DESC, kind DESC, seq DESC LIMIT 200`;

/**
 * Removes the oldest part of the chain if that part is sound, and chains a record of where the rest now starts.
 * It costs as much as it removes. A fault in the rest stays there to be found.
 */
export async function trim(
  database: Database,
  olderThan: Date,
  now: Date,
  signal?: AbortSignal,
): Promise<number> {
  const chain = new StoredChain(database, signal);
  const { start, head } = await chain.ends();
  const last = start.seq === 0 ? null : await recordOfStart(database, start, head);
  // An earlier run may have been stopped before it had deleted all.
  if (last) await deleteThrough(database, chain, start.seq);
  const point = await retentionPoint(
    chain.rows(start.seq, head.seq),
    typeof last?.lastAt === 'string' ? Date.parse(last.lastAt) : null,
    olderThan.getTime(),
    now.getTime(),
  );
  if (!point) return 0;

  const oldest: ChainSource = {
    ends: async () => ({ start, head: point, lastStored: point.seq, startIsExplained: last !== null }),
    links: (after, through) => chain.links(after, through),
  };
  const { fault } = await verifyChain(oldest, undefined);
  // Another process has removed records from under this one.
  if (fault && (await chain.ends()).start.seq !== start.seq) return trim(database, olderThan, now, signal);
  if (fault)
    throw new Error(`Nothing was removed from the audit log, which does not verify. ${fault.message}`);
  const removed = await database.transaction(() => moveStart(database, point, olderThan, now));
  await deleteThrough(database, chain, point.seq);
  return removed;
}

/** The detail of the record that accounts for all before `start`. */
async function recordOfStart(
  database: Database,
  start: ChainPoint,
  head: ChainPoint,
): Promise<JsonObject | null> {
  for (let through = head.seq; through > start.seq; await nextTurn()) {
    const rows = await database.all<AuditRow>(RETENTION_RECORDS, through);
    const found = rows
      .map((row) => linkOf(row).event?.detail)
      .find((detail) => detail?.through === start.seq && detail.hash === start.hash);
    if (found) return found;
    through = (rows.at(-1)?.seq ?? 0) - 1;
  }
  return null;
}

function* moveStart(
  database: Database,
  { seq, hash, at }: RetentionPoint,
  olderThan: Date,
  now: Date,
): Work<number> {
  const head = yield* lockHead(database);
  const [start] = yield* query<{ seq: number }>('SELECT start_seq AS seq FROM countersign.audit_head');
  if (!start || start.seq >= seq) return 0;
  yield* query('UPDATE countersign.audit_head SET start_seq = $1, start_hash = $2', seq, hash);
  const detail = {
    olderThan: olderThan.toISOString(),
    through: seq,
    hash,
    lastAt: new Date(at).toISOString(),
  };
  yield* append(head, [draftOf(removalEvent('retention', now, detail))]);
  return seq - start.seq;
}

async function deleteThrough(database: Database, chain: StoredChain, seq: number): Promise<void> {
  for await (const [after, through] of chain.slices(0, seq))
    await database.all('DELETE FROM countersign.audit WHERE seq > $1 AND seq <= $2', after, through);
}
