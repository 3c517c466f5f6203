import { useMutation } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useRoute } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { SIGN_IN_KEY } from '../api/query-client.js';
import { signIn } from '../api/session.js';
import type { SignInRequest } from '../api/types.js';
import { backFromIssuer } from './issuer.js';
import { entryPath } from './paths.js';

const WANTED_KEY = 'countersign.wanted-entry';

/** A sign-in link opens in a new tab, which should lead to the entry that this one could not show. */
export function useRememberedEntry(): boolean {
  const entryId = useRoute('/entries/:id')[1]?.id;
  useEffect(() => {
    if (!entryId) return;
    localStorage.setItem(WANTED_KEY, entryId);
    return () => localStorage.removeItem(WANTED_KEY);
  }, [entryId]);
  return entryId !== undefined;
}

async function signInWith(credential: SignInRequest | null): Promise<void> {
  if (!credential) throw new Error('That sign-in was not begun in this tab, or is over. Begin it again.');
  await signIn(credential);
}

/** Redeems a link's code or an issuer's answer, if the address has one, and takes it out of the browser's history. */
export function useSignInLink(): {
  readonly isPending: boolean;
  readonly error: Error | null;
  reset(): void;
} {
  const { mutate, isPending, error, reset } = useMutation({
    mutationKey: SIGN_IN_KEY,
    mutationFn: signInWith,
  });
  useEffect(() => {
    const redeem = (): void => {
      const fragment = new URLSearchParams(location.hash.slice(1));
      const code = fragment.get('code');
      if (!code) return;
      const entryId = fragment.get('entry') ?? localStorage.getItem(WANTED_KEY);
      localStorage.removeItem(WANTED_KEY);
      navigate(entryId ? entryPath(entryId, '') : '/', { replace: true });
      mutate({ code });
    };
    redeem();
    const back = backFromIssuer();
    if (back) {
      navigate(back.from, { replace: true });
      mutate(back.credential);
    }
    window.addEventListener('hashchange', redeem);
    return () => window.removeEventListener('hashchange', redeem);
  }, [mutate]);
  return { isPending, error, reset };
}
