import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { noteEnd } from '../shell/session-end.js';
import { ApiError } from './request.js';

export const SESSION_KEY = ['session'];

/** Shows the sign-in form, and drops what the last reviewer was shown. */
export function forgetSession(): void {
  queryClient.setQueryData(SESSION_KEY, null);
  queryClient.removeQueries({
    predicate: ({ queryKey }) => ![SESSION_KEY[0], SIGN_IN_KEY[0]].includes(String(queryKey[0])),
  });
}

export function noticeEndOfSession(error: Error): void {
  if (!(error instanceof ApiError) || (error.status !== 401 && error.code !== 'csrf-token-invalid')) return;
  noteEnd(error);
  forgetSession();
}

/** A link or a token that is refused says nothing of the session that the browser already has. */
export const SIGN_IN_KEY = ['sign-in'];

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeEndOfSession }),
  mutationCache: new MutationCache({
    onError(error, _variables, _result, { options }) {
      if (options.mutationKey?.[0] !== SIGN_IN_KEY[0]) noticeEndOfSession(error);
    },
  }),
  // In any other mode a decision made offline would wait, and be sent when the network came back.
  defaultOptions: { queries: { networkMode: 'always', retry: false }, mutations: { networkMode: 'always' } },
});
