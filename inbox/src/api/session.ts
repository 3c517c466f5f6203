import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { createContext, useContext } from 'react';
import { noteEnd, noteSignIn, noteSignOut } from '../shell/session-end.js';
import { setServerTime } from './clock.js';
import { forgetSession, queryClient, SESSION_KEY } from './query-client.js';
import { CSRF_KEY, get, isRefusal, request } from './request.js';
import type { SignedIn, SignInRequest, WhoAmI } from './types.js';

async function readSession(): Promise<WhoAmI | null> {
  try {
    const session = await get<WhoAmI>('session');
    setServerTime(session.now);
    return session;
  } catch (error) {
    if (!isRefusal(error, 401)) throw error;
    noteEnd(error);
    return null;
  }
}

/** Null when no one is signed in. */
export function useSession(): UseQueryResult<WhoAmI | null> {
  return useQuery({ queryKey: SESSION_KEY, queryFn: readSession, staleTime: Number.POSITIVE_INFINITY });
}

/** For the parts of the page that are drawn only once someone has signed in. */
export const ReviewerContext = createContext<WhoAmI | null>(null);

export function useReviewer(): WhoAmI {
  const reviewer = useContext(ReviewerContext);
  if (!reviewer) throw new Error('No one is signed in.');
  return reviewer;
}

export const checkSession = (): Promise<void> => queryClient.invalidateQueries({ queryKey: SESSION_KEY });

export async function signIn(credential: SignInRequest): Promise<void> {
  const { csrfToken, ...session } = await request<SignedIn>('POST', 'session', credential);
  noteSignIn(session.expiresAt);
  localStorage.setItem(CSRF_KEY, csrfToken);
  setServerTime(session.now);
  await queryClient.cancelQueries();
  forgetSession();
  queryClient.setQueryData(SESSION_KEY, session);
}

export async function signOut(): Promise<void> {
  await request('DELETE', 'session');
  noteSignOut();
  noteEnd(null);
  localStorage.removeItem(CSRF_KEY);
  forgetSession();
}

/** Tabs share one cookie, so each must show whoever signed in last. */
export function followOtherTabs(): void {
  window.addEventListener('storage', ({ key }) => key === CSRF_KEY && queryClient.resetQueries());
}
