import type { Database } from '../sql/database.js';
import type { Backlog } from '../storage.js';
import { ROW_COLUMNS, rowOf, type StoredRow } from './stored-row.js';

// The `+ 0` keeps the planner on the index that gives filing order.
const WAITING = "FROM countersign.entries WHERE state = 'pending' AND ends_at + 0 > $1";
const UNEXECUTED = "FROM countersign.entries WHERE state = 'outstanding'";

export async function backlogOf(database: Database, now: Date): Promise<Backlog> {
  const [counts] = await database.all<{ waiting: number; unexecuted: number; approved_at: number | null }>(
    `SELECT (SELECT count(*) ${WAITING}) AS waiting, count(*) AS unexecuted, min(ends_at + 0) AS approved_at ${UNEXECUTED}`,
    now.getTime(),
  );
  const [oldest] = await database.all<StoredRow>(
    `SELECT ${ROW_COLUMNS} ${WAITING} ORDER BY seq LIMIT 1`,
    now.getTime(),
  );
  const since = (ms: number | null | undefined): number => Math.max(0, now.getTime() - (ms ?? Infinity));
  return {
    waiting: counts?.waiting ?? 0,
    longestWaitMs: since(oldest && Date.parse(rowOf(oldest).entry.filedAt)),
    unexecuted: counts?.unexecuted ?? 0,
    longestLagMs: since(counts?.approved_at),
  };
}
