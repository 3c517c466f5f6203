import type { AuditEvent } from '../../audit/audit-log.js';
import type { JsonObject } from '../../common/json.js';
import { type Database, query, type Work } from '../sql/database.js';
import { keyOf } from '../sql/key-of.js';
import { append, draftOf, lockHead } from './append.js';
import { AUDIT_COLUMNS, type AuditRow, linkOf } from './stored-chain.js';

/** Small enough that the list of them is never cut short. */
const ERASE_BATCH = 900;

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
