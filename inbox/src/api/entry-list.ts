import { type UseInfiniteQueryResult, useInfiniteQuery } from '@tanstack/react-query';
import { get } from './request.js';
import type { EntryPage, ReviewView } from './types.js';

/** A page of the entries that have one status. */
interface Part extends EntryPage {
  readonly status: string;
}

type Place = Pick<Part, 'status' | 'cursor'>;

const unfinished = (parts: readonly Part[]): Part[] => parts.filter(({ cursor }) => cursor !== null);

/** Newest first, and only as far back as every list has been read, so that no entry is skipped. */
function merged(pages: readonly Part[][]): ReviewView[] {
  const ends = unfinished(pages.at(-1) ?? []).map(({ items }) => items.at(-1)?.filedAt ?? '');
  return pages
    .flatMap((parts) => parts.flatMap(({ items }) => items))
    .filter(({ filedAt }) => ends.every((end) => filedAt >= end))
    .sort((a, b) => Date.parse(b.filedAt) - Date.parse(a.filedAt));
}

/** The entries that have any of `statuses`. With more than one, the query's order must be `newest`. */
export function useEntryList(
  statuses: readonly string[],
  query: Record<string, string>,
): UseInfiniteQueryResult<ReviewView[]> {
  const read = async ({ status, cursor }: Place): Promise<Part> => ({
    status,
    ...(await get<EntryPage>('entries', { ...query, status, cursor: cursor ?? '' })),
  });
  return useInfiniteQuery({
    queryKey: ['entries', statuses, query],
    queryFn: ({ pageParam }) => Promise.all(pageParam.map(read)),
    initialPageParam: statuses.map((status): Place => ({ status, cursor: null })),
    getNextPageParam: (parts): Place[] | null => (unfinished(parts).length > 0 ? unfinished(parts) : null),
    select: ({ pages }) => (statuses.length > 1 ? merged(pages) : pages.flat().flatMap(({ items }) => items)),
    gcTime: 0,
  });
}
