// Facts about an entry that are indexed as words. No word of a text begins with `@`.
import type { Search } from '../../docket/search/search.js';
import { LAST_CHARACTER, type WordRange } from '../../docket/search/words.js';

export const UNDONE = '@undone';

/** Followed by an annex's part, once all its words are in the index. */
export const ANNEX_DONE = '@annex ';

const dayOf = (instant: string): string => `@day ${instant.slice(0, 10)}`;
const momentOf = (instant: string): string => `@at ${instant}`;

/** The day finds entries in order, and the moment then says exactly which are in a range. */
export const marksOf = (filedAt: string): string[] => [dayOf(filedAt), momentOf(filedAt)];

export function filingRanges({
  filedFrom = '',
  filedBefore,
}: Search): { readonly days: WordRange; readonly moments: WordRange } | null {
  if (!filedFrom && !filedBefore) return null;
  const last = filedBefore ? new Date(Date.parse(filedBefore) - 1).toISOString() : LAST_CHARACTER;
  return {
    days: { first: dayOf(filedFrom), last: dayOf(last) },
    moments: { first: momentOf(filedFrom), last: momentOf(last) },
  };
}
