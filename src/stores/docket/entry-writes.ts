import type { DocketRow, NewRow, Tombstone } from '../../docket/row.js';
import { enqueueContent } from '../audit/append.js';
import { type Database, type GroupedQuery, query, type Work } from '../sql/database.js';
import { keyOf, keyOrNull } from '../sql/key-of.js';
import { bodyOf, endOf, stateOf } from './stored-row.js';

/** A guarded write of one row, and the audit events that are stored if and only if it lands. */
export interface EntryWrite {
  readonly events: readonly string[];
  /** One call, atomic with no BEGIN, that stores the events too. Its `seq` is null if the guard stopped it. */
  readonly postgres: GroupedQuery;
  /** Writes the row alone, and returns that `seq`. */
  sqlite(): Work<number | null>;
}

/** No name has this key. A NULL would keep anonymous proposers' entries from being counted together. */
const ANONYMOUS = '\\-';

/** JSON text holds no line break. */
const asLines = (events: readonly string[]): string => events.join('\n');

/** It lands unless the id is taken, or the proposer already has `maxPending` entries waiting. */
export function insertionOf(
  row: NewRow,
  maxPending: number | undefined,
  events: readonly string[],
): EntryWrite {
  const { entry, labels } = row;
  const [tenant, id, tool] = [keyOf(entry.tenantId), keyOf(entry.entryId), keyOf(entry.toolName)];
  const proposer = keyOrNull(labels.proposer) ?? ANONYMOUS;
  const filedAt = Date.parse(entry.filedAt);
  const values = [
    tenant,
    id,
    keyOf(entry.conversationId),
    tool,
    proposer,
    keyOrNull(labels.queue),
    stateOf(entry),
    endOf(entry),
    bodyOf(row),
    keyOrNull(labels.likeness ?? null),
  ];
  return {
    events,
    postgres: {
      text: 'SELECT countersign.file_entry($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) AS seq',
      values: [...values, filedAt, maxPending ?? null, asLines(events)],
      lock: `${tenant} ${proposer} ${tool} ${id}`,
    },
    *sqlite() {
      if (maxPending !== undefined) {
        const [pending] = yield* query<{ count: number }>(
          `SELECT count(*) AS count FROM countersign.entries INDEXED BY entries_by_proposer
           WHERE state = 'pending' AND tenant = $1 AND proposer = $2 AND tool = $3 AND ends_at > $4`,
          tenant,
          proposer,
          tool,
          filedAt,
        );
        if (!pending || pending.count >= maxPending) return null;
      }
      // Any error rolls the whole transaction back, so OR FAIL spares the statement a journal of its own.
      yield* query(
        `INSERT OR FAIL INTO countersign.entries (tenant, entry_id, conversation, tool, proposer, queue, state, ends_at, body, likeness)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (tenant, entry_id) DO NOTHING`,
        ...values,
      );
      // RETURNING would build a temporary table each time.
      const [written] = yield* query<{ seq: number }>(
        'SELECT last_insert_rowid() AS seq WHERE changes() = 1',
      );
      return written?.seq ?? null;
    },
  };
}

/** The sequence is in the guard because an id can be purged and filed again, at the same revision. */
export function replacementOf(next: DocketRow, events: readonly string[]): EntryWrite {
  const { entry, sequence, revision } = next;
  const [tenant, id] = [keyOf(entry.tenantId), keyOf(entry.entryId)];
  const values = [tenant, id, sequence, revision - 1, stateOf(entry), endOf(entry), bodyOf(next)];
  return {
    events,
    postgres: {
      text: 'SELECT countersign.replace_entry($1, $2, $3, $4, $5, $6, $7, $8) AS seq',
      values: [...values, asLines(events)],
      lock: `${tenant} ${id}`,
    },
    *sqlite() {
      yield* query(
        `UPDATE OR FAIL countersign.entries SET revision = revision + 1, state = $5, ends_at = $6, body = $7
         WHERE tenant = $1 AND entry_id = $2 AND seq = $3 AND revision = $4`,
        ...values,
      );
      return (yield* query('SELECT 1 WHERE changes() = 1')).length > 0 ? sequence : null;
    },
  };
}

/** A tombstone keeps its entry's place in the unique key, so no filing can slip in while one replaces the other. */
export function* bury(tombstone: Tombstone): Work<void> {
  yield* query(
    `UPDATE countersign.entries SET revision = revision + 1, state = 'retired', body = $3,
       conversation = NULL, tool = NULL, proposer = NULL, queue = NULL, likeness = NULL
     WHERE tenant = $1 AND entry_id = $2`,
    keyOf(tombstone.tenantId),
    keyOf(tombstone.entryId),
    JSON.stringify(tombstone),
  );
}

/** The row's sequence, or null if the guard stopped the write. */
export function* perform(database: Database, write: EntryWrite): Work<number | null> {
  if (database.dialect === 'postgres') {
    const [written] = yield* query<{ seq: number | null }>(write.postgres.text, ...write.postgres.values);
    return written?.seq ?? null;
  }
  const sequence = yield* write.sqlite();
  if (sequence !== null) for (const content of write.events) yield* enqueueContent(content);
  return sequence;
}
