// Where retention cuts the chain. Its order is true, but its dates are only as good as the clocks that wrote them.
import { TIME_IN_TEXT } from '../../audit/chain.js';
import { CLOCK_SKEW_MS } from '../../common/clock.js';
import type { AuditRow } from './stored-chain.js';

/** How far to look for the end of a spell in which the clock was ahead. */
const LONGEST_SPELL_MS = 86_400_000;
const MOST_RECORDS_IN_A_SPELL = 100_000;

export interface RetentionPoint {
  readonly seq: number;
  readonly hash: string;
  readonly at: number;
}

function timeOf({ content }: AuditRow): number {
  const [start, length] = TIME_IN_TEXT;
  return Date.parse(content?.slice(start - 1, start - 1 + length) ?? '');
}

/**
 * The last record to remove, if any. Newer records end the search, unless they were misdated: their date has yet
 * to come, or they lie between two old ones whose gap has room for the time that they took. So a clock that was
 * ahead holds nothing up, and one that was behind takes no newer record with it.
 */
export async function retentionPoint(
  rows: AsyncIterable<AuditRow>,
  lastRemovedAt: number | null,
  cutoff: number,
  now: number,
): Promise<RetentionPoint | null> {
  let point: RetentionPoint | null = null;
  let spell: { readonly from: number; lasted: number; records: number } | null = null;
  for await (const row of rows) {
    const at = timeOf(row);
    // An erased record has no date either. Both go with the next record that has one.
    if (Number.isNaN(at) || at > now + CLOCK_SKEW_MS) continue;
    const lastOldAt: number = point?.at ?? lastRemovedAt ?? Number.POSITIVE_INFINITY;
    if (at >= cutoff) {
      // A wrong clock is unlikely to have hit on today, so this one is believed for now.
      if (at > now - LONGEST_SPELL_MS) break;
      spell ??= { from: at, lasted: 0, records: 0 };
      spell.lasted = Math.max(spell.lasted, at - spell.from);
      if (spell.lasted > LONGEST_SPELL_MS || ++spell.records > MOST_RECORDS_IN_A_SPELL) break;
    }
    if (spell && spell.lasted > Math.min(at, cutoff) - lastOldAt + CLOCK_SKEW_MS) break;
    if (at < cutoff) [point, spell] = [{ seq: row.seq, hash: row.hash, at }, null];
  }
  return point;
}
