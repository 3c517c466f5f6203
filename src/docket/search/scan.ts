import type { Docket, Filter, Slice } from '../docket.js';
import type { DocketRow } from '../row.js';
import { readRow } from '../row-rules.js';
import { reversalOf } from '../undo-chain.js';
import type { Outcome, Search } from './search.js';
import { ANNEX_PARTS, textsInAnnex, textsOf } from './texts.js';
import { isWithin, termsOf, wordsOf } from './words.js';

const BATCH = 200;

/** Searches a Docket that keeps no index, by reading it. */
export async function scan(
  docket: Docket,
  filter: Filter,
  search: Search,
  { limit, newestFirst, after }: Slice,
  now: Date,
): Promise<DocketRow[]> {
  const found: DocketRow[] = [];
  for (let more = true; more; ) {
    const rows = await docket.list(filter, { limit: BATCH, newestFirst, after }, now);
    for (const row of rows)
      if ((await meets(docket, row, search, now)) && found.push(row) === limit) return found;
    after = rows.at(-1)?.sequence;
    more = rows.length === BATCH;
  }
  return found;
}

async function meets(docket: Docket, row: DocketRow, search: Search, now: Date): Promise<boolean> {
  const { text, outcome, filedFrom, filedBefore } = search;
  const filedAt = Date.parse(row.entry.filedAt);
  if (filedAt < Date.parse(filedFrom ?? '') || filedAt >= Date.parse(filedBefore ?? '')) return false;
  if (outcome) {
    const own = await outcomeOf(docket, row, now);
    if (own === null || (outcome !== 'settled' && outcome !== own)) return false;
  }
  if (!text) return true;
  let words = [...wordsOf(textsOf(row))];
  for (const part of ANNEX_PARTS) {
    const annex = await docket.annex?.(row.entry.tenantId, row.entry.entryId, part);
    if (annex) words = [...words, ...wordsOf(textsInAnnex(part, annex))];
  }
  return termsOf(text).every((term) => words.some((word) => isWithin(word, term)));
}

async function outcomeOf(docket: Docket, row: DocketRow, now: Date): Promise<Outcome | null> {
  const { status, execution, tenantId } = readRow(row, now);
  if (status !== 'approved') return status === 'pending' ? null : status;
  if (execution !== 'executed') return execution;
  return (await reversalOf(row, (entryId) => docket.get(tenantId, entryId))) === null ? 'applied' : 'undone';
}
