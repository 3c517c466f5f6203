import type { AuditEvent } from '../../audit/audit-log.js';
import { type Database, query, type Work } from '../sql/database.js';
import { keyOf } from '../sql/key-of.js';
import { itemsOf } from '../sql/lists.js';

/** Our own key among the database's advisory locks. */
const WORDS_LOCK = 0x4353_4e57;

/** A few milliseconds' work, for which SQLite keeps every other writer waiting. */
export const WORDS_AT_ONCE = 500;

/** Words of one entry. Its tenant and id are keys, as stored. */
export interface Posting {
  readonly tenant: string;
  readonly id: string;
  readonly seq: number;
  readonly words: readonly string[];
}

/** Notes the entries that these events changed. They are indexed later, so no filing or decision waits for it. */
export function* queueForIndex(events: readonly Pick<AuditEvent, 'tenant' | 'entryId'>[]): Work<void> {
  const changed = new Map<string, { tenant: string; entry_id: string }>();
  for (const { tenant, entryId } of events)
    if (tenant !== null && entryId !== null)
      changed.set(`${entryId} ${tenant}`, { tenant: keyOf(tenant), entry_id: keyOf(entryId) });
  if (changed.size > 0) yield { table: 'countersign.words_queue', rows: [...changed.values()] };
}

/** Adding words and removing entries take turns, or an entry's words could outlive it. */
export function* lockWords({ dialect }: Database): Work<void> {
  if (dialect === 'postgres') yield* query(`SELECT pg_advisory_xact_lock(${WORDS_LOCK})`);
}

const IS_STORED = (tenant: string, id: string, seq: string): string =>
  `(SELECT seq FROM countersign.entries WHERE tenant = ${tenant} AND entry_id = ${id} AND state || '' <> 'retired') = ${seq}`;

const ADD = {
  sqlite: `INSERT OR IGNORE INTO countersign.words (seq, word, tenant)
    SELECT posting.value ->> 'seq', word.value, posting.value ->> 'tenant'
    FROM json_each($1) AS posting CROSS JOIN json_each(posting.value, '$.words') AS word
    WHERE ${IS_STORED("posting.value ->> 'tenant'", "posting.value ->> 'id'", "posting.value ->> 'seq'")}`,
  postgres: `INSERT INTO countersign.words (seq, word, tenant)
    SELECT posting.seq, unnest(posting.words), posting.tenant
    FROM json_to_recordset($1) AS posting (tenant text, id text, seq bigint, words text[])
    WHERE ${IS_STORED('posting.tenant', 'posting.id', 'posting.seq')} ON CONFLICT DO NOTHING`,
};

/** Under the lock. An entry that has been removed since it was read gets none. */
export function* addWords({ dialect }: Database, postings: readonly Posting[]): Work<void> {
  if (postings.length > 0) yield* query(ADD[dialect], JSON.stringify(postings));
}

/** In the transaction that removes these entries. */
export function* removeWords(database: Database, sequences: readonly number[]): Work<void> {
  if (sequences.length === 0) return;
  yield* lockWords(database);
  const { among, value } = itemsOf(database.dialect, sequences);
  yield* query(`DELETE FROM countersign.words WHERE seq ${among('$1')}`, value);
}

/** The same for one slice of their words. The entries below the sequence that it gives have none left. */
export function* removeSomeWords(database: Database, sequences: readonly number[]): Work<number> {
  yield* lockWords(database);
  const { among, value } = itemsOf(database.dialect, sequences);
  const removed = yield* query<{ seq: number }>(
    `DELETE FROM countersign.words WHERE (seq, word) IN
       (SELECT seq, word FROM countersign.words WHERE seq ${among('$1')} ORDER BY seq, word LIMIT ${WORDS_AT_ONCE})
     RETURNING seq`,
    value,
  );
  return removed.length < WORDS_AT_ONCE
    ? Number.POSITIVE_INFINITY
    : Math.max(...removed.map(({ seq }) => seq));
}
