import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { useLocation } from 'wouter';
import type { ReviewView } from '../api/types.js';
import { useShortcut } from '../ui/shortcuts.js';

/** The next page is asked for when this few entries are left after the open one. */
const NEAR_END = 3;

/** J and K. Gives the addresses before and after the open entry; once it has left the list, those around the gap. */
export function useStepping(
  query: UseInfiniteQueryResult<ReviewView[]>,
  openId: string | undefined,
  hrefOf: (view: ReviewView) => string,
): { previous: string | null; next: string | null } {
  const [, navigate] = useLocation();
  const { data: entries = [], hasNextPage, isFetching, isFetchNextPageError, fetchNextPage } = query;
  const lastPlace = useRef(0);
  const place = entries.findIndex(({ entryId }) => entryId === openId);
  useEffect(() => {
    if (place >= 0) lastPlace.current = place;
  });
  const gap = openId ? Math.min(lastPlace.current, entries.length) : 0;
  const [before, after] = place >= 0 ? [place - 1, place + 1] : [gap - 1, gap];
  const [previous = null, next = null] = [entries[before], entries[after]].map(
    (view) => view && hrefOf(view),
  );

  const wantsPage = openId !== undefined && hasNextPage && entries.length - after <= NEAR_END;
  useEffect(() => {
    if (wantsPage && !isFetching && !isFetchNextPageError) void fetchNextPage();
  }, [wantsPage, isFetching, isFetchNextPageError, fetchNextPage]);

  // A J that comes before that page does is kept for it, unless another entry is opened meanwhile.
  const [waitingAt, setWaitingAt] = useState<string | null>(null);
  useEffect(() => {
    if (waitingAt === null) return;
    const isStillThere = waitingAt === openId;
    if (isStillThere && !next && wantsPage && (isFetching || !isFetchNextPageError)) return;
    setWaitingAt(null);
    if (isStillThere && next && !document.querySelector('dialog[open], [data-unsent="true"]')) navigate(next);
  });
  const waitForPage = (): void => {
    if (!isFetching) void fetchNextPage();
    setWaitingAt(openId ?? null);
  };
  useShortcut('j', next ? () => navigate(next) : wantsPage ? waitForPage : null);
  useShortcut('k', previous ? () => navigate(previous) : null);
  return { previous, next };
}
