import type { Batch, WideScope } from '../../docket/docket.js';
import { tombstoneOf } from '../../docket/row.js';
import { applyChange } from '../../docket/row-rules.js';
import { faultOfName } from '../../identity/names.js';
import { enqueue } from '../audit/append.js';
import { removalEvent } from '../audit/removal.js';
import { removeSomeWords, removeWords } from '../search/word-writes.js';
import { type Database, forUpdate, query, type Work } from '../sql/database.js';
import { keyOf } from '../sql/key-of.js';
import { type Sized, sliceOf } from '../sql/slices.js';
import { removeAnnexes } from './annexes.js';
import { eventsOfChange } from './entry-events.js';
import { bury, perform, replacementOf } from './entry-writes.js';
import { Parameters } from './selection.js';
import { ROW_COLUMNS, rowOf, STATES, type StoredRow } from './stored-row.js';

const EXPIRE = { kind: 'expire' } as const;
const RETIRABLE = STATES.filter((state) => state !== 'outstanding');
const RETIRE_BATCH = 50;
const PURGE_BATCH = 2000;

const BODY_SIZE = 'octet_length(body)';
const WHOLE_SIZE = `${BODY_SIZE} +
  (SELECT coalesce(sum(octet_length(content)), 0) FROM countersign.annexes WHERE seq = entries.seq)`;

interface Wanted {
  readonly condition: string;
  readonly bounds: readonly Date[];
  /** The bytes that the work on one entry touches. */
  readonly size?: string;
}

/** Locks a slice of up to `limit` rows, earliest end first, passing over those that another process is working on. */
function* take(
  database: Database,
  scope: WideScope,
  limit: number,
  { condition, bounds, size = BODY_SIZE }: Wanted,
): Work<Batch> {
  const parameters = new Parameters();
  for (const bound of bounds) parameters.add(bound.getTime());
  const matching = parameters.matching(scope);
  // SQLite uses a partial index only if the query repeats its condition.
  const first = `FROM countersign.entries ${database.dialect === 'sqlite' ? 'INDEXED BY entries_by_end' : ''}
    WHERE state <> 'outstanding' AND ${condition}${matching}
    ORDER BY ends_at, seq LIMIT $${parameters.values.length + 1} ${forUpdate(database, 'SKIP LOCKED')}`;
  const sizes = yield* query<Sized>(`SELECT ${size} AS size ${first}`, ...parameters.values, limit + 1);
  const { length } = sliceOf(sizes.slice(0, limit));
  const stored =
    length > 0 ? yield* query<StoredRow>(`SELECT ${ROW_COLUMNS} ${first}`, ...parameters.values, length) : [];
  return { rows: stored.map(rowOf), more: sizes.length > length };
}

/** Makes a batch of slices. Those that are done are given even if a later one fails, so that none goes untold. */
export async function inSlices(limit: number, next: (left: number) => Promise<Batch>): Promise<Batch> {
  let { rows, more } = await next(limit);
  while (more && rows.length < limit) {
    const slice = await next(limit - rows.length).catch(() => null);
    if (!slice) break;
    [rows, more] = [[...rows, ...slice.rows], slice.more];
  }
  return { rows, more };
}

export function* expireDue(
  database: Database,
  scope: WideScope,
  limit: number,
  now: Date,
): Work<Batch & { readonly events: string[] }> {
  const due = yield* take(database, scope, limit, {
    condition: "state = 'pending' AND ends_at <= $1",
    bounds: [now],
  });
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
  const near = yield* take(database, scope, limit, {
    condition: "state = 'pending' AND ends_at > $1 AND ends_at <= $2 AND warned = 0",
    bounds: [now, until],
  });
  for (const { entry } of near.rows) {
    yield* query(
      'UPDATE countersign.entries SET warned = 1 WHERE tenant = $1 AND entry_id = $2',
      keyOf(entry.tenantId),
      keyOf(entry.entryId),
    );
  }
  return near;
}

/** One slice. An entry with many words loses them over several, and is buried in the last. */
export function* retire(
  database: Database,
  scope: WideScope,
  limit: number,
  olderThan: Date,
  now: Date,
): Work<{ removed: number; more: boolean }> {
  for (const [place, state] of RETIRABLE.entries()) {
    const { rows, more } = yield* take(
      database,
      scope,
      Math.min(limit, RETIRE_BATCH),
      endedBefore(state, olderThan),
    );
    if (rows.length === 0) continue;
    const wordlessBelow = yield* removeSomeWords(
      database,
      rows.map(({ sequence }) => sequence),
    );
    const old = rows.filter(({ sequence }) => sequence < wordlessBelow);
    for (const row of old) yield* bury(tombstoneOf(row));
    yield* removeAnnexes(
      database,
      old.map(({ sequence }) => sequence),
    );
    const detail = {
      tenant: scope.tenantId ?? null,
      olderThan: olderThan.toISOString(),
      entries: old.length,
    };
    if (old.length > 0) yield* enqueue(removalEvent('retention', now, detail));

    let remains = more || old.length < rows.length;
    for (const later of RETIRABLE.slice(place + 1))
      remains ||= (yield* take(database, scope, 0, endedBefore(later, olderThan))).more;
    return { removed: old.length, more: remains };
  }
  return { removed: 0, more: false };
}

const endedBefore = (state: string, instant: Date): Wanted => ({
  condition: `state = '${state}' AND ends_at < $1`,
  bounds: [instant],
  size: WHOLE_SIZE,
});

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
      const sequences = rows.map(({ seq }) => seq);
      yield* removeWords(database, sequences);
      yield* removeAnnexes(database, sequences);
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
