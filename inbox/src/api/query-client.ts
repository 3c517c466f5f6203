import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { ApiError } from './request.js';

export const SESSION_KEY = ['session'];

/** Shows the sign-in form, and drops what the last reviewer was shown. */
export function forgetSession(): void {
  queryClient.setQueryData(SESSION_KEY, null);
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY[0] });
}

function onError(error: Error): void {
  if (error instanceof ApiError && (error.status === 401 || error.code === 'csrf-token-invalid'))
    forgetSession();
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  // In any other mode a decision made offline would wait, and be sent when the network came back.
  defaultOptions: { queries: { networkMode: 'always', retry: false }, mutations: { networkMode: 'always' } },
});
