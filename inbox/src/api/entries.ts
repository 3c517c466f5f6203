import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query';
import type { Corrected } from '../decide/use-corrections.js';
import { follow } from '../notices/followed.js';
import { msUntil } from './clock.js';
import { noticeEndOfSession, queryClient } from './query-client.js';
import { ApiError, get, request } from './request.js';
import type { Counts, ReviewView, WhoAmI } from './types.js';

export type ActRequest =
  | ({ readonly act: 'approve'; readonly hash: string } & Corrected)
  | { readonly act: 'reject' | 'withdraw' | 'undo'; readonly hash: string; readonly reason: string }
  | { readonly act: 'resubmit' | 'refile' };

export const pathOf = (entryId: string): string => `entries/${encodeURIComponent(entryId)}`;

export async function refreshEntry(entryId: string): Promise<void> {
  const entry = { queryKey: ['entry', entryId] };
  // A first reading that is still on its way would be kept, though it may be from before the change.
  await queryClient.cancelQueries(entry);
  await queryClient.invalidateQueries(entry);
}

export async function refreshLists(): Promise<void> {
  await Promise.all(
    ['entries', 'counts', 'now'].map((key) => queryClient.invalidateQueries({ queryKey: [key] })),
  );
}

/** In milliseconds. Events do most of the work, but the one for an expiry comes only with the next sweep. */
function nextLookAt({ status, execution, expiresAt }: ReviewView): number | false {
  if (status === 'pending') return Math.min(Math.max(msUntil(expiresAt), 1000), 60_000);
  return execution === 'unexecuted' && 5000;
}

export function useEntry(entryId: string): UseQueryResult<ReviewView> {
  return useQuery({
    queryKey: ['entry', entryId],
    queryFn: () => get<ReviewView>(pathOf(entryId)),
    // A card is never opened from an old copy.
    gcTime: 0,
    refetchInterval: ({ state: { data } }) => data !== undefined && nextLookAt(data),
  });
}

/** For an entry whose card need not be open. It is read afresh at each `stage` of a decision. */
export function useWatchedEntry(
  entryId: string,
  stage: string,
  enabled: boolean,
): UseQueryResult<ReviewView> {
  return useQuery({
    queryKey: ['entry', entryId, stage],
    queryFn: () => get<ReviewView>(pathOf(entryId)),
    enabled,
    gcTime: 0,
    refetchInterval: 30_000,
  });
}

export function usePendingCount(): number | undefined {
  return useQuery({ queryKey: ['counts'], queryFn: () => get<Counts>('counts') }).data?.pending;
}

function post(path: string, body: ActRequest): Promise<ReviewView> {
  if (body.act === 'resubmit' || body.act === 'refile') return request('POST', `${path}/${body.act}`, {});
  if (body.act === 'withdraw' || body.act === 'undo')
    return request('POST', `${path}/${body.act}`, { reason: body.reason });
  const { act: decision, ...rest } = body;
  return request('POST', `${path}/decision`, { decision, ...rest });
}

/** For one of several entries. Live events bring the lists up to date. */
export const sendAct = (reviewer: WhoAmI, shown: ReviewView, body: ActRequest): Promise<ReviewView> =>
  follow(reviewer, shown, body.act, () => post(pathOf(shown.entryId), body)).catch((error: Error) => {
    noticeEndOfSession(error);
    throw error;
  });

/** Answers with the entry as it then stands, or with the new entry that the act filed. */
export function useAct(
  reviewer: WhoAmI,
  shown: ReviewView,
): UseMutationResult<ReviewView, Error, ActRequest> {
  const { entryId } = shown;
  const path = pathOf(entryId);
  return useMutation({
    mutationFn: (body: ActRequest) =>
      follow(reviewer, shown, body.act, () =>
        post(path, body).catch((error: unknown) => {
          if (error instanceof ApiError && error.correctionsKept) return get<ReviewView>(path);
          throw error;
        }),
      ),
    onSuccess: (view) => queryClient.setQueryData(['entry', view.entryId], view),
    onSettled: (_view, error) => {
      void refreshLists();
      const refreshed = refreshEntry(entryId);
      // A refusal is shown together with what became of the entry.
      return error instanceof ApiError ? refreshed : undefined;
    },
  });
}
