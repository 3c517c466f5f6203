import type { RecordFilter } from '../../audit/audit-log.js';
import { RecentlyUsed } from '../../common/recently-used.js';
import type { Storage } from '../../stores/storage.js';
import { SemanticLayer } from '../../tools/semantic/semantic-layer.js';
import type { Reading } from '../open-reading.js';
import { dryReader } from './dry-reader.js';
import { judge } from './judge.js';
import { type Cause, type RecordedQuery, recordedIn } from './recorded-query.js';

/** One caller's query. The cause is the candidate's if it is newly refused, and the record's if newly allowed. */
export interface Difference extends RecordedQuery, Cause {
  /** How many records it has. */
  count: number;
  /** The latest of them. */
  seq: number;
  at: string;
}

export interface Replay {
  /** How many records were judged. */
  readonly checked: number;
  /** How many could not be. */
  readonly skipped: number;
  readonly newly_refused: readonly Difference[];
  readonly newly_allowed: readonly Difference[];
}

export interface ReplayScope extends Pick<RecordFilter, 'from' | 'until'> {
  readonly tenant?: string | undefined;
  readonly lenient?: boolean | undefined;
}

/** Puts the recorded queries through a candidate contract, as their callers, and runs none. */
export async function replay(
  reading: Reading,
  { audit, contracts, budgets }: Pick<Storage, 'audit' | 'contracts' | 'budgets'>,
  { tenant, from, until, lenient }: ReplayScope,
): Promise<Replay> {
  const layer = new SemanticLayer(reading.contract, reading.model);
  const court = { layer, budgets, reader: await dryReader(reading, lenient) };
  const foreign = await foreignDigests(contracts, reading.contract.name);
  const verdicts = new RecentlyUsed<Cause | null>({ entries: 10_000, keyCharacters: 20_000_000 });
  const [refused, allowed] = [new Map<string, Difference>(), new Map<string, Difference>()];
  let [checked, skipped] = [0, 0];

  for await (const record of audit.export(tenant, { from, until, kinds: ['read', 'refusal'] })) {
    const recorded = 'kind' in record && !foreign.has(record.contractDigest) ? recordedIn(record) : null;
    if (recorded === 'unjudged') skipped++;
    if (recorded === null || recorded === 'unjudged' || !('kind' in record)) continue;
    checked++;
    const { query, refusal: before } = recorded;
    const [key, whole] = [JSON.stringify(query), JSON.stringify(recorded)];
    let now = verdicts.get(whole);
    if (now === undefined) now = await judge(court, recorded);
    verdicts.set(whole, now);
    // A misspelt name never worked. Under a column rule it is only the guard that says so, and not the database.
    if (recorded.hasFailed && now?.code === 'unknown-column') continue;

    // This tool runs several queries, and those before the one that was refused do not make the call allowed.
    if (before && query.tool === 'explain_change') refused.delete(key);
    const [differences, cause] = before ? [allowed, now ? null : before] : [refused, now];
    if (!cause) continue;
    const count = (differences.get(key)?.count ?? 0) + 1;
    differences.set(key, { ...query, ...cause, count, seq: record.seq, at: record.at });
  }
  return { checked, skipped, newly_refused: [...refused.values()], newly_allowed: [...allowed.values()] };
}

/** A Docket may serve several contracts. A candidate whose name it has never seen is tried on the queries of all. */
async function foreignDigests(contracts: Storage['contracts'], name: string): Promise<Set<string | null>> {
  const kept = await contracts.list();
  const others = kept.filter((contract) => contract.name !== name);
  return new Set(others.length < kept.length ? others.map(({ digest }) => digest) : []);
}
