import { keepPreviousData, type UseInfiniteQueryResult, useInfiniteQuery } from '@tanstack/react-query';
import { get } from './request.js';
import type { Page } from './types.js';

export function usePaged<Item>(path: string, query: Record<string, string>): UseInfiniteQueryResult<Item[]> {
  return useInfiniteQuery({
    queryKey: [path, query],
    queryFn: ({ pageParam }) => get<Page<Item>>(path, { ...query, cursor: pageParam }),
    initialPageParam: '',
    getNextPageParam: ({ cursor }) => cursor,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    // The list stays in place while a search is typed.
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
