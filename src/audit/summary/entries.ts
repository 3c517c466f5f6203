import type { AuditLog, AuditRecord } from '../audit-log.js';
import type { ApprovalTimes, WriteCounts } from './summary.js';
import { type Counting, Tally, textIn } from './tally.js';

const PAGE = 500;
const HISTOGRAM_SECONDS = [60, 300, 900, 3600, 14_400, 86_400];

type Counts = Counting<Omit<WriteCounts, 'always_approved_unchanged'>>;
type Ending = Exclude<keyof Counts, 'tenant' | 'tool' | 'proposed'>;

interface Filing {
  readonly at: string;
  readonly isUndo: boolean;
}

const filingOf = ({ at, detail }: AuditRecord): Filing => ({ at, isUndo: detail.undoes !== undefined });
const keyOf = ({ tenant, entryId }: AuditRecord): string => JSON.stringify([tenant, entryId]);

/** Null for a record that settles nothing, such as one approval of two. */
function endingOf({ kind, detail: { status, standingOrder, amended } }: AuditRecord): Ending | null {
  if (kind === 'expiry') return 'expired';
  if (kind !== 'decision') return null;
  if (status === 'rejected' || status === 'withdrawn') return status;
  if (status !== 'approved') return null;
  if (standingOrder) return 'by_standing_order';
  return Array.isArray(amended) && amended.length > 0 ? 'corrected' : 'approved_unchanged';
}

/** What became of proposals, and how long people took to approve them. */
export class EntryTally {
  readonly #writes = new Tally<Counts>();
  readonly #waiting = new Map<string, Filing>();
  /** By tenant, the records that settle an entry which was proposed before the period. */
  readonly #older = new Map<string, Map<string, AuditRecord>>();
  readonly #waits: number[] = [];

  add(record: AuditRecord): void {
    const key = keyOf(record);
    if (record.kind === 'proposal') {
      const filing = filingOf(record);
      this.#waiting.set(key, filing);
      if (!filing.isUndo) this.#countsOf(record).proposed++;
    } else if (endingOf(record)) {
      const [filing, tenant] = [this.#waiting.get(key), record.tenant ?? ''];
      this.#waiting.delete(key);
      if (filing) this.#settle(record, filing);
      else this.#older.set(tenant, (this.#older.get(tenant) ?? new Map()).set(key, record));
    }
  }

  /** Call it once, last. */
  async finish(audit: Pick<AuditLog, 'list'>): Promise<{ approvals: ApprovalTimes; writes: WriteCounts[] }> {
    for (const [tenant, records] of this.#older) await this.#settleOlder(audit, tenant, records);
    const writes = this.#writes
      .ranked(({ proposed }) => proposed)
      .map((counts) => ({
        ...counts,
        always_approved_unchanged: counts.approved_unchanged > 0 && counts.corrected + counts.rejected === 0,
      }));
    return { approvals: timesOf(this.#waits), writes };
  }

  /** Goes back through the tenant's proposals alone, and only as far as the oldest of these. */
  async #settleOlder(
    audit: Pick<AuditLog, 'list'>,
    tenant: string,
    records: Map<string, AuditRecord>,
  ): Promise<void> {
    let before: number | null = [...records.values()].reduce((last, { seq }) => Math.max(last, seq), 0);
    while (before !== null && records.size > 0) {
      const { items, next } = await audit.list({ tenant, kinds: ['proposal'], before, limit: PAGE });
      for (const proposal of items) {
        const record = records.get(keyOf(proposal));
        if (!record || record.seq < proposal.seq) continue;
        records.delete(keyOf(proposal));
        this.#settle(record, filingOf(proposal));
      }
      before = next;
    }
    // Retention has removed their proposals.
    for (const record of records.values()) this.#settle(record, null);
  }

  #settle(record: AuditRecord, filing: Filing | null): void {
    const ending = endingOf(record);
    if (!ending || filing?.isUndo) return;
    this.#countsOf(record)[ending]++;
    if (filing && (ending === 'approved_unchanged' || ending === 'corrected'))
      this.#waits.push(Math.max(0, Date.parse(record.at) - Date.parse(filing.at)) / 1000);
  }

  #countsOf(record: AuditRecord): Counts {
    const [tenant, tool] = [record.tenant ?? '', textIn(record.detail.tool) ?? ''];
    return this.#writes.row([tool, tenant], () => ({
      tenant,
      tool,
      proposed: 0,
      approved_unchanged: 0,
      corrected: 0,
      rejected: 0,
      expired: 0,
      withdrawn: 0,
      by_standing_order: 0,
    }));
  }
}

function timesOf(waits: readonly number[]): ApprovalTimes {
  const sorted = waits.toSorted((a, b) => a - b);
  const count = sorted.length;
  const [low, high] = [sorted[Math.ceil(count / 2) - 1], sorted[Math.floor(count / 2)]];
  return {
    count,
    median_seconds: low === undefined || high === undefined ? null : Math.round((low + high) * 500) / 1000,
    p90_seconds: sorted[Math.ceil(count * 0.9) - 1] ?? null,
    longest_seconds: sorted.at(-1) ?? null,
    histogram: [...HISTOGRAM_SECONDS, null].map((under, place) => {
      const least = HISTOGRAM_SECONDS[place - 1] ?? 0;
      const among = sorted.filter((wait) => wait >= least && (under === null || wait < under));
      return { under_seconds: under, count: among.length };
    }),
  };
}
