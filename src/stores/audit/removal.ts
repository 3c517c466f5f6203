import type { AuditEvent, ChainPoint } from '../../audit/audit-log.js';
import { verifyChain } from '../../audit/verify-chain.js';
import type { JsonObject } from '../../common/json.js';
import { type Database, query, type Work } from '../sql/database.js';
import { keyOf } from '../sql/key-of.js';
import { append, draftOf, lockHead } from './append.js';
import { AUDIT_COLUMNS, type AuditRow, linkOf, StoredChain } from './stored-chain.js';

/** Small enough that the list of them is never cut short. */
const ERASE_BATCH = 900;
const DELETE_BATCH = 5000;

/** These records belong to no tenant, so no purge erases them. */
export const removalEvent = (kind: 'purge' | 'retention', now: Date, detail: JsonObject): AuditEvent => ({
  at: now.toISOString(),
  kind,
  tenant: null,
  principal: null,
  contractDigest: null,
  entryId: null,
  detail,
});

/** Empties a tenant's records, and chains a list of them. */
export async function eraseTenant(database: Database, tenant: string, now: Date): Promise<void> {
  while (await database.transaction(() => eraseBatch(database, tenant, now)));
}

function* eraseBatch(database: Database, tenant: string, now: Date): Work<boolean> {
  const head = yield* lockHead(database);
  const rows = yield* query<AuditRow>(
    `DELETE FROM countersign.audit
     WHERE seq IN (SELECT seq FROM countersign.audit WHERE tenant = $1 LIMIT ${ERASE_BATCH})
     RETURNING ${AUDIT_COLUMNS}`,
    keyOf(tenant),
  );
  if (rows.length === 0) return false;
  // The digest is of the content as found, so a record that was altered stays broken once it is erased.
  const stubs = rows
    .map(linkOf)
    .map(({ seq, hash, digest }) => ({ seq, hash, digest, erased_by: head.seq + 1 }));
  yield { table: 'countersign.audit', rows: stubs };
  const erased = stubs.map(({ seq }) => seq).sort((a, b) => a - b);
  yield* append(head, [draftOf(removalEvent('purge', now, { tenant, erased }))]);
  return true;
}

/** Removes the oldest part of a sound chain, and chains a record of where the rest now starts. */
export async function trim(database: Database, olderThan: Date, now: Date): Promise<number> {
  const cutoff = olderThan.getTime();
  let through: ChainPoint | undefined;
  let reachedNewer = false;
  const { fault } = await verifyChain(new StoredChain(database), undefined, ({ seq, hash, event }) => {
    // An erased record has no date. It goes with the next record that has one.
    if (event === null || reachedNewer) return;
    if (Date.parse(event.at) < cutoff) through = { seq, hash };
    else reachedNewer = true;
  });
  if (fault)
    throw new Error(`Nothing was removed from the audit log, which does not verify. ${fault.message}`);
  if (!through) return 0;

  const { seq, hash } = through;
  const removed = await database.transaction(function* () {
    const head = yield* lockHead(database);
    const [start] = yield* query<{ seq: number }>('SELECT start_seq AS seq FROM countersign.audit_head');
    if (!start || start.seq >= seq) return 0;
    yield* query('UPDATE countersign.audit_head SET start_seq = $1, start_hash = $2', seq, hash);
    const detail = { olderThan: olderThan.toISOString(), through: seq, hash };
    yield* append(head, [draftOf(removalEvent('retention', now, detail))]);
    return seq - start.seq;
  });
  const deleteBatch = `DELETE FROM countersign.audit
    WHERE seq IN (SELECT seq FROM countersign.audit WHERE seq <= $1 ORDER BY seq LIMIT ${DELETE_BATCH})
    RETURNING seq`;
  while ((await database.all(deleteBatch, seq)).length > 0);
  return removed;
}
