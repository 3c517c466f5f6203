import { setImmediate as nextTurn } from 'node:timers/promises';
import type { RecordFilter } from '../../audit/audit-log.js';
import { TIME_IN_TEXT } from '../../audit/chain.js';
import type { Database } from '../sql/database.js';

/** How many of the index's entries one statement passes over. */
const STRIDE = 20_000;
/** They sort before and after every record's time. */
const [FIRST, LAST] = ['0', '~'];

export const timeOfRecord = (dialect: Database['dialect']): string =>
  `substr(content, ${TIME_IN_TEXT})${dialect === 'postgres' ? ' COLLATE "C"' : ''}`;

/** On the hashed text itself, so that no column can belie it. */
export const auditTimeIndex = (dialect: Database['dialect']): string => `
  CREATE INDEX audit_by_time ON countersign.audit (${timeOfRecord(dialect)});`;

/**
 * The part of the chain that holds every record of a period, or null if there is none. Clocks disagree and jump, so
 * it may hold others too. It costs as much as the period has records, however long the log is.
 */
export async function spanOf(
  database: Database,
  { from, until }: RecordFilter,
): Promise<{ readonly first: number; readonly last: number } | null> {
  const time = timeOfRecord(database.dialect);
  const end = until?.toISOString() ?? LAST;
  let [first, last] = [Number.POSITIVE_INFINITY, 0];
  for (let start = from?.toISOString() ?? FIRST; start < end; await nextTurn()) {
    const [stride] = await database.all<{ at: string }>(
      `SELECT ${time} AS at FROM countersign.audit WHERE ${time} > $1 AND ${time} < $2
       ORDER BY ${time} LIMIT 1 OFFSET ${STRIDE}`,
      start,
      end,
    );
    const next = stride?.at ?? end;
    // With a bare `seq`, a planner walks the whole chain in search of the least.
    const [found] = await database.all<{ first: number | null; last: number | null }>(
      `SELECT min(seq + 0) AS first, max(seq + 0) AS last FROM countersign.audit WHERE ${time} >= $1 AND ${time} < $2`,
      start,
      next,
    );
    [first, last, start] = [Math.min(first, found?.first ?? first), Math.max(last, found?.last ?? 0), next];
  }
  return last > 0 ? { first, last } : null;
}
