import { useState } from 'react';
import { useLocation } from 'wouter';
import { type ActRequest, useAct } from '../api/entries.js';
import { useNow } from '../api/now.js';
import { ApiError } from '../api/request.js';
import { useHasRows } from '../api/rows.js';
import { useReviewer } from '../api/session.js';
import type { Now, ReviewView } from '../api/types.js';
import { markSeen } from '../notices/followed.js';
import { useTellingOnCard } from '../notices/told-on-card.js';
import { entryPath } from '../shell/paths.js';
import { type Corrections, useCorrections } from './use-corrections.js';

export interface Review {
  /** What is on the screen, and what a decision names. */
  readonly view: ReviewView;
  /** The entry as it now stands, if it was settled or changed while the reviewer was looking. */
  readonly overtakenBy: ReviewView | null;
  /** How its rows stand in the database, once that is known. */
  readonly now: Now | undefined;
  /** All that the card starts with has come. */
  readonly isWhole: boolean;
  readonly corrections: Corrections;
  /** What is wrong with the corrections. */
  readonly faults: readonly string[];
  readonly busy: boolean;
  readonly error: Error | null;
  approve(): void;
  send(request: ActRequest, afterwards?: (error: Error | null) => void): void;
  catchUp(): void;
}

/** Holds a pending card still: a live update may add an approval to it, but only the reviewer replaces it. */
export function useReview(latest: ReviewView): Review {
  const [view, setView] = useState(latest);
  const [, navigate] = useLocation();
  const corrections = useCorrections(view);
  const hasRows = useHasRows(view);
  const now = useNow(view, hasRows);
  const reviewer = useReviewer();
  const act = useAct(reviewer, view);
  useTellingOnCard(view.entryId, act.isError || view.execution === 'failed' || view.lateCorrections !== null);
  const isOvertaken = view.status === 'pending' && (latest.status !== 'pending' || latest.hash !== view.hash);
  // The answer to the reviewer's own decision can be newer than `latest`.
  const isAhead = view.status !== 'pending' && latest.status === 'pending';
  if (latest !== view && !isOvertaken && !isAhead) setView(latest);

  const startAgain = (): void => {
    // The button that was pressed for this stands right under the error.
    if (act.isError) markSeen(reviewer, view.entryId);
    corrections.discard();
    act.reset();
  };
  const show = (next: ReviewView): void => {
    corrections.discard();
    act.reset();
    if (next.entryId === view.entryId) setView(next);
    else navigate(entryPath(next.entryId));
  };
  const send: Review['send'] = (request, afterwards) => {
    if (!act.isPending)
      act.mutate(request, { onSuccess: show, onSettled: (_, error) => afterwards?.(error) });
  };
  return {
    view,
    // The event for the reviewer's own decision can come before its answer.
    overtakenBy: isOvertaken && !act.isPending ? latest : null,
    now: now.data,
    isWhole: hasRows && !now.isAwaited,
    corrections: { ...corrections, discard: startAgain },
    faults: [...corrections.faults, ...(act.error instanceof ApiError ? act.error.faults : [])],
    busy: act.isPending,
    error: act.error,
    approve: () => {
      if (corrections.faults.length === 0) send({ act: 'approve', hash: view.hash, ...corrections.toSend });
    },
    send,
    catchUp: () => {
      startAgain();
      setView(latest);
    },
  };
}
