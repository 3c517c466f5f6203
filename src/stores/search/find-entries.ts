import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Slice } from '../../docket/docket.js';
import type { DocketRow } from '../../docket/row.js';
import type { Search } from '../../docket/search/search.js';
import { termsOf, type WordRange } from '../../docket/search/words.js';
import { listQuery, type Selection } from '../docket/selection.js';
import { rowOf, type StoredRow } from '../docket/stored-row.js';
import type { Database } from '../sql/database.js';
import { keyOf } from '../sql/key-of.js';
import { filingRanges, UNDONE } from './marks.js';
import { entriesWith, having } from './word-reads.js';

const LONGEST_STRIDE = 4000;
const IS_UNDONE: WordRange = { first: UNDONE, last: UNDONE };

/** Gives entries in order. Every match is among them. */
type Source = (slice: Slice) => Promise<number[]>;

/** Otherwise the entries' own columns answer it. */
export const needsWords = ({ text, outcome, filedFrom, filedBefore }: Search): boolean =>
  Boolean(text || filedFrom || filedBefore) || outcome === 'applied' || outcome === 'undone';

/**
 * Goes through a tenant's entries in strides. Each stride follows whichever word, range of days or outcome is
 * rarest there, and checks its entries for the others.
 */
export async function findEntries(
  database: Database,
  selection: Selection & { readonly tenantId: string },
  search: Search,
  { limit, newestFirst, after }: Slice,
  now: Date,
): Promise<DocketRow[]> {
  const { tenantId, status, unexecuted, outcome } = selection;
  const select = <Row>(selected: Selection, slice: Slice, columns?: string): Promise<Row[]> => {
    const { text, values } = listQuery(database.dialect, selected, slice, now, columns);
    return database.all<Row>(text, ...values);
  };
  const terms = [...termsOf(search.text ?? ''), ...(outcome === 'undone' ? [IS_UNDONE] : [])];
  const filing = filingRanges(search);
  const sources = [...terms, ...(filing ? [filing.days] : [])].map(
    (range): Source =>
      (slice) =>
        entriesWith(database, keyOf(tenantId), range, slice),
  );
  if (status || unexecuted || (outcome && outcome !== 'settled'))
    sources.push(async (slice) =>
      (await select<StoredRow>({ tenantId, status, unexecuted, outcome }, slice, 'seq')).map(
        ({ seq }) => seq,
      ),
    );

  const found: DocketRow[] = [];
  for (let stride = limit; ; stride = Math.max(limit, Math.min(2 * stride, LONGEST_STRIDE))) {
    const slice = { limit: stride, newestFirst, after };
    const candidates = rarest(await Promise.all(sources.map((source) => source(slice))), slice);
    let among = candidates;
    for (const range of [...terms, ...(filing ? [filing.moments] : [])])
      among = await having(database, among, range);
    if (outcome === 'applied') {
      const undone = new Set(await having(database, among, IS_UNDONE));
      among = among.filter((seq) => !undone.has(seq));
    }
    if (among.length > 0) {
      const rest = { limit: limit - found.length, newestFirst };
      found.push(...(await select<StoredRow>({ ...selection, among }, rest)).map(rowOf));
    }
    if (found.length === limit || candidates.length < stride) return found;
    after = candidates.at(-1);
    // SQLite's calls never yield to other requests.
    await nextTurn();
  }
}

/** One that ends within the stride, or else the one that gets furthest. */
function rarest(lists: readonly number[][], { limit, newestFirst }: Slice): number[] {
  const reach = (list: number[]): number =>
    list.length < limit ? Number.MAX_SAFE_INTEGER - list.length : (list.at(-1) ?? 0) * (newestFirst ? -1 : 1);
  return lists.reduce((best, list) => (reach(list) > reach(best) ? list : best));
}
