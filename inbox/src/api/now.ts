import { useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { rowCountOf } from '../card/subject.js';
import { pathOf } from './entries.js';
import { get } from './request.js';
import type { Now, ReviewView } from './types.js';

/** A larger set is not compared with the database again each time that some other entry changes. */
const FEW_ROWS = 100;

/** How long Approve waits for the first answer. The executor makes the same check in any case. */
const PATIENCE_MS = 3000;

/** It is asked for once the card is drawn: for many rows it is work that would hold up their first page. */
export function useNow(
  { entryId, status, steps }: ReviewView,
  isDrawn: boolean,
): { data: Now | undefined; isAwaited: boolean } {
  const enabled = isDrawn && status === 'pending' && steps.length > 0;
  const { data, isFetched } = useQuery({
    queryKey: [rowCountOf(steps) > FEW_ROWS ? 'now-of-many' : 'now', entryId],
    queryFn: () => get<Now>(`${pathOf(entryId)}/now`),
    enabled,
    gcTime: 0,
    refetchInterval: 20_000,
  });
  const [isOverdue, setOverdue] = useState(false);
  useEffect(() => {
    if (!isDrawn) return;
    const timer = setTimeout(() => setOverdue(true), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, [isDrawn]);
  return { data: enabled ? data : undefined, isAwaited: enabled && !isFetched && !isOverdue };
}
