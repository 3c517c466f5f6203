import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query';
import { msUntil } from './clock.js';
import { queryClient } from './query-client.js';
import { ApiError, get, request } from './request.js';
import type { Counts, JsonObject, ReviewView } from './types.js';

export type ActRequest =
  | { readonly act: 'approve'; readonly hash: string; readonly amendments: JsonObject }
  | { readonly act: 'reject' | 'withdraw' | 'undo'; readonly hash: string; readonly reason: string }
  | { readonly act: 'resubmit' };

const pathOf = (entryId: string): string => `entries/${encodeURIComponent(entryId)}`;

export const refreshEntry = (entryId: string): Promise<void> =>
  queryClient.invalidateQueries({ queryKey: ['entry', entryId] });

export async function refreshLists(): Promise<void> {
  await Promise.all(['entries', 'counts'].map((key) => queryClient.invalidateQueries({ queryKey: [key] })));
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

export function usePendingCount(): number | undefined {
  return useQuery({ queryKey: ['counts'], queryFn: () => get<Counts>('counts') }).data?.pending;
}

function post(path: string, body: ActRequest): Promise<ReviewView> {
  if (body.act === 'resubmit') return request('POST', `${path}/resubmit`, {});
  if (body.act === 'withdraw' || body.act === 'undo')
    return request('POST', `${path}/${body.act}`, { reason: body.reason });
  const { act: decision, ...rest } = body;
  return request('POST', `${path}/decision`, { decision, ...rest });
}

/** Answers with the entry as it then stands, or with the new entry that the act filed. */
export function useAct(entryId: string): UseMutationResult<ReviewView, Error, ActRequest> {
  const path = pathOf(entryId);
  return useMutation({
    mutationFn: (body: ActRequest) =>
      post(path, body).catch((error: unknown) => {
        if (error instanceof ApiError && error.correctionsKept) return get<ReviewView>(path);
        throw error;
      }),
    onSuccess: (view) => queryClient.setQueryData(['entry', view.entryId], view),
    onSettled: (_view, error) => {
      void refreshLists();
      const refreshed = refreshEntry(entryId);
      // A refusal is shown together with what became of the entry.
      return error instanceof ApiError ? refreshed : undefined;
    },
  });
}
