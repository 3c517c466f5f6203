import type { AuditLog, RecordFilter } from '../audit-log.js';
import { EntryTally } from './entries.js';
import { RefusalTally } from './refusals.js';
import type { AuditSummary } from './summary.js';
import { TableTally } from './table-reads.js';

const HOUR_MS = 3_600_000;

export interface SummaryScope extends Pick<RecordFilter, 'from' | 'until'> {
  /** With none, every tenant. */
  readonly tenant?: string | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** One pass over the period's records, and over no others but the proposals that it settles. */
export async function summarise(
  audit: Pick<AuditLog, 'export' | 'list'>,
  { tenant, from, until, signal }: SummaryScope,
): Promise<AuditSummary> {
  const [tables, refusals, entries] = [new TableTally(), new RefusalTally(), new EntryTally()];
  const totals = { reads: 0, refusals: 0 };
  const hours = new Map<number, typeof totals>();
  const origin = from?.getTime() ?? 0;
  for await (const record of audit.export(tenant, { from, until })) {
    signal?.throwIfAborted();
    if (!('kind' in record)) continue;
    if (record.kind !== 'read' && record.kind !== 'refusal') {
      entries.add(record);
      continue;
    }
    const start = origin + Math.floor((Date.parse(record.at) - origin) / HOUR_MS) * HOUR_MS;
    const hour = hours.get(start) ?? { reads: 0, refusals: 0 };
    hours.set(start, hour);
    for (const counts of [totals, hour]) counts[record.kind === 'read' ? 'reads' : 'refusals']++;
    (record.kind === 'read' ? tables : refusals).add(record);
  }
  const read = tables.finish();
  return {
    since: from?.toISOString() ?? null,
    until: until?.toISOString() ?? null,
    ...totals,
    hours: [...hours]
      .sort(([a], [b]) => a - b)
      .map(([start, counts]) => ({ start: new Date(start).toISOString(), ...counts })),
    table_count: read.length,
    tables: read,
    refused: refusals.finish(),
    ...(await entries.finish(audit)),
  };
}
