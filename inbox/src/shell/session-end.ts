import type { ApiError } from '../api/request.js';
import type { SessionEnd } from '../api/types.js';
import { createStore } from '../ui/store.js';

/** When the last sign-in was to end. A browser drops the cookie then, so the server cannot say. */
const ENDS_KEY = 'countersign.session-ends';
const SIGNED_OUT = 'signed-out';

const REASONS: Record<SessionEnd, string> = {
  expired: 'Your sign-in has expired. Sign in again to go on.',
  revoked: 'You were signed out because your token was revoked. Ask whoever runs the gateway for a new one.',
  closed: 'The server no longer knows your sign-in, as when its Docket has been replaced or purged.',
};

/** Null if no one was signed in here. */
export const whySignedOut = createStore<string | null>(null);

export const noteSignIn = (expiresAt: string | null): void => localStorage.setItem(ENDS_KEY, expiresAt ?? '');
export const noteSignOut = (): void => localStorage.setItem(ENDS_KEY, SIGNED_OUT);
export const hasSignedOut = (): boolean => localStorage.getItem(ENDS_KEY) === SIGNED_OUT;

function reasonOf(refusal: ApiError | null): string | null {
  const ends = localStorage.getItem(ENDS_KEY);
  if (refusal?.code === 'csrf-token-invalid')
    return "This browser's storage no longer holds your sign-in. Nothing was decided.";
  if (ends === SIGNED_OUT) return 'You signed out.';
  if (refusal?.session && refusal.session !== 'closed') return REASONS[refusal.session];
  if (Date.parse(ends ?? '') <= Date.now()) return REASONS.expired;
  if (refusal?.session) return REASONS.closed;
  return ends === null ? null : 'This browser no longer has the cookie of your sign-in.';
}

export const noteEnd = (refusal: ApiError | null): void => whySignedOut.set(reasonOf(refusal));
