import type { DocketRow, NewRow, Tombstone } from '../../docket/row.js';
import { enqueueContent } from '../audit/append.js';
import { type Database, type Query, query, type Work } from '../sql/database.js';
import { keyOf, keyOrNull } from '../sql/key-of.js';
import { bodyOf, endOf, stateOf } from './stored-row.js';

/** A guarded write of one row, and the audit events that are stored if and only if it lands. */
export interface EntryWrite extends Query {
  readonly events: readonly string[];
}

/** No name has this key. A NULL would keep anonymous proposers' entries from being counted together. */
const ANONYMOUS = '\\-';

const PENDING_COUNT = {
  postgres: 'countersign.pending_count($1, $5, $4, $10)',
  sqlite: `(SELECT count(*) FROM countersign.entries INDEXED BY entries_by_proposer
    WHERE state = 'pending' AND tenant = $1 AND proposer = $5 AND tool = $4 AND ends_at > $10)`,
};

/** It lands unless the id is taken, or the proposer already has `maxPending` entries waiting. */
export function insertionOf(
  dialect: Database['dialect'],
  row: NewRow,
  maxPending: number | undefined,
  events: readonly string[],
): EntryWrite {
  const { entry, labels } = row;
  const columns = '$1, $2, $3, $4, $5, $6, $7, $8, $9';
  const source =
    maxPending === undefined
      ? `VALUES (${columns})`
      : `SELECT ${columns} WHERE ${PENDING_COUNT[dialect]} < $11`;
  return {
    text: `INSERT INTO countersign.entries (tenant, entry_id, conversation, tool, proposer, queue, state, ends_at, body)
      ${source} ON CONFLICT (tenant, entry_id) DO NOTHING RETURNING seq`,
    values: [
      ...[entry.tenantId, entry.entryId, entry.conversationId, entry.toolName].map(keyOf),
      keyOrNull(labels.proposer) ?? ANONYMOUS,
      keyOrNull(labels.queue),
      stateOf(entry),
      endOf(entry),
      bodyOf(row),
      ...(maxPending === undefined ? [] : [Date.parse(entry.filedAt), maxPending]),
    ],
    events,
  };
}

/** The sequence is in the guard because an id can be purged and filed again, at the same revision. */
export function replacementOf(next: DocketRow, events: readonly string[]): EntryWrite {
  const { entry, sequence, revision } = next;
  return {
    text: `UPDATE countersign.entries SET revision = revision + 1, state = $5, ends_at = $6, body = $7
      WHERE tenant = $1 AND entry_id = $2 AND seq + 0 = $3 AND revision = $4 RETURNING seq`,
    values: [
      keyOf(entry.tenantId),
      keyOf(entry.entryId),
      sequence,
      revision - 1,
      stateOf(entry),
      endOf(entry),
      bodyOf(next),
    ],
    events,
  };
}

/** A tombstone keeps its entry's place in the unique key, so no filing can slip in while one replaces the other. */
export function* bury(tombstone: Tombstone): Work<void> {
  yield* query(
    `UPDATE countersign.entries SET revision = revision + 1, state = 'retired', body = $3,
       conversation = NULL, tool = NULL, proposer = NULL, queue = NULL
     WHERE tenant = $1 AND entry_id = $2`,
    keyOf(tombstone.tenantId),
    keyOf(tombstone.entryId),
    JSON.stringify(tombstone),
  );
}

/** The write and its events as one PostgreSQL statement: one round trip, and atomic with no BEGIN. */
export function asOneStatement({ text, values, events }: EntryWrite): Query {
  if (events.length === 0) return { text, values };
  const contents = events.map((_, index) => `($${values.length + index + 1})`);
  return {
    text: `WITH written AS (${text}), queued AS (INSERT INTO countersign.audit_queue (content)
      SELECT content FROM written, (VALUES ${contents}) AS events (content)) SELECT seq FROM written`,
    values: [...values, ...events],
  };
}

/** The row's sequence, or null if the guard stopped the write. */
export function* perform(database: Database, write: EntryWrite): Work<number | null> {
  const isPostgres = database.dialect === 'postgres';
  const { text, values } = isPostgres ? asOneStatement(write) : write;
  const [written] = yield* query<{ seq: number }>(text, ...values);
  if (written && !isPostgres) for (const content of write.events) yield* enqueueContent(content);
  return written?.seq ?? null;
}
