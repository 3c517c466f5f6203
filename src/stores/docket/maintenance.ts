import type { Batch, WideScope } from '../../docket/docket.js';
import { type DocketRow, tombstoneOf } from '../../docket/row.js';
import { applyChange } from '../../docket/row-rules.js';
import { faultOfName } from '../../identity/names.js';
import { enqueue } from '../audit/append.js';
import { removalEvent } from '../audit/removal.js';
import { removeWords } from '../search/word-writes.js';
import { type Database, forUpdate, query, type Work } from '../sql/database.js';
import { keyOf } from '../sql/key-of.js';
import { removeAnnexes } from './annexes.js';
import { eventsOfChange } from './entry-events.js';
import { bury, perform, replacementOf } from './entry-writes.js';
import { Parameters } from './selection.js';
import { ROW_COLUMNS, rowOf, STATES, type StoredRow } from './stored-row.js';

const EXPIRE = { kind: 'expire' } as const;
const RETIRABLE = STATES.filter((state) => state !== 'outstanding');
const PURGE_BATCH = 2000;

/** Locks up to `limit` rows, earliest end first, passing over those that another process is working on. */
function* take(
  database: Database,
  scope: WideScope,
  limit: number,
  condition: string,
  ...bounds: Date[]
): Work<Batch> {
  const parameters = new Parameters();
  for (const bound of bounds) parameters.add(bound.getTime());
  const matching = parameters.matching(scope);
  // SQLite uses a partial index only if the query repeats its condition.
  const stored = yield* query<StoredRow>(
    `SELECT ${ROW_COLUMNS} FROM countersign.entries ${database.dialect === 'sqlite' ? 'INDEXED BY entries_by_end' : ''}
     WHERE state <> 'outstanding' AND ${condition}${matching} ORDER BY ends_at, seq LIMIT ${parameters.add(limit + 1)} ${forUpdate(database, 'SKIP LOCKED')}`,
    ...parameters.values,
  );
  return { rows: stored.slice(0, limit).map(rowOf), more: stored.length > limit };
}

export function* expireDue(
  database: Database,
  scope: WideScope,
  limit: number,
  now: Date,
): Work<Batch & { readonly events: string[] }> {
  const due = yield* take(database, scope, limit, "state = 'pending' AND ends_at <= $1", now);
  const rows = due.rows.map((row) => applyChange(row, EXPIRE));
  const writes = rows.map((row) => replacementOf(row, eventsOfChange(row, EXPIRE, now)));
  for (const write of writes) yield* perform(database, write);
  return { rows, more: due.more, events: writes.flatMap(({ events }) => events) };
}

export function* takeExpiring(
  database: Database,
  scope: WideScope,
  limit: number,
  now: Date,
  until: Date,
): Work<Batch> {
  const near = yield* take(
    database,
    scope,
    limit,
    "state = 'pending' AND ends_at > $1 AND ends_at <= $2 AND warned = 0",
    now,
    until,
  );
  for (const { entry } of near.rows) {
    yield* query(
      'UPDATE countersign.entries SET warned = 1 WHERE tenant = $1 AND entry_id = $2',
      keyOf(entry.tenantId),
      keyOf(entry.entryId),
    );
  }
  return near;
}

/** What is kept of entries outside their own rows. */
function* removeParts(database: Database, sequences: readonly number[]): Work<void> {
  yield* removeWords(database, sequences);
  yield* removeAnnexes(database, sequences);
}

export function* retire(
  database: Database,
  scope: WideScope,
  limit: number,
  olderThan: Date,
  now: Date,
): Work<{ removed: number; more: boolean }> {
  const old: DocketRow[] = [];
  let more = false;
  for (const state of RETIRABLE) {
    const batch = yield* take(
      database,
      scope,
      limit - old.length,
      `state = '${state}' AND ends_at < $1`,
      olderThan,
    );
    old.push(...batch.rows);
    more = batch.more;
    if (more) break;
  }
  for (const row of old) yield* bury(tombstoneOf(row));
  yield* removeParts(
    database,
    old.map(({ sequence }) => sequence),
  );
  const detail = { tenant: scope.tenantId ?? null, olderThan: olderThan.toISOString(), entries: old.length };
  if (old.length > 0) yield* enqueue(removalEvent('retention', now, detail));
  return { removed: old.length, more };
}

/** In batches, so that other tenants are not kept waiting. One that is interrupted can be run again. */
export async function purgeTenant(database: Database, tenantId: string, now: Date): Promise<number> {
  const tenant = keyOf(tenantId);
  // A credential's names are checked to be plain text, and are stored as they are.
  if (faultOfName(tenantId) === null) {
    await database.all('DELETE FROM countersign.tokens WHERE tenant = $1', tenantId);
    await database.all('DELETE FROM countersign.sign_ins WHERE tenant = $1', tenantId);
  }
  let removed = 0;
  for (let more = true; more; ) {
    const deleted = await database.transaction(function* () {
      const rows = yield* query<{ seq: number; state: string }>(
        `DELETE FROM countersign.entries WHERE tenant = $1 AND entry_id IN
           (SELECT entry_id FROM countersign.entries WHERE tenant = $1 LIMIT ${PURGE_BATCH}) RETURNING seq, state`,
        tenant,
      );
      yield* removeParts(
        database,
        rows.map(({ seq }) => seq),
      );
      const entries = rows.filter(({ state }) => state !== 'retired').length;
      if (entries > 0) yield* enqueue(removalEvent('purge', now, { tenant: tenantId, entries }));
      return { entries, more: rows.length > 0 };
    });
    removed += deleted.entries;
    more = deleted.more;
  }
  await database.all('DELETE FROM countersign.claims WHERE tenant = $1', tenant);
  return removed;
}
