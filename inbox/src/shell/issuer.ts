// The trip to the company's OIDC issuer, and back.
import { request } from '../api/request.js';
import type { IssuerAnswer, SignInStart } from '../api/types.js';

/** In the tab's own storage, so that an answer which this tab did not ask for signs no one in. */
const TRIP_KEY = 'countersign.issuer-trip';

interface Trip {
  readonly verifier: string;
  readonly from: string;
}

export async function leaveForIssuer(afresh: boolean): Promise<void> {
  const { url, verifier } = await request<SignInStart>('POST', 'sign-in', { afresh });
  const trip: Trip = { verifier, from: location.pathname + location.search };
  sessionStorage.setItem(TRIP_KEY, JSON.stringify(trip));
  location.assign(url);
}

/** Null unless the address holds an issuer's answer. The credential is null if this tab began no sign-in. */
export function backFromIssuer(): { readonly credential: IssuerAnswer | null; readonly from: string } | null {
  const answer = location.search;
  if (location.pathname !== '/sign-in' || !new URLSearchParams(answer).has('state')) return null;
  const trip: Trip | null = JSON.parse(sessionStorage.getItem(TRIP_KEY) ?? 'null');
  sessionStorage.removeItem(TRIP_KEY);
  // A path that began with two slashes would name another site.
  return {
    credential: trip && { answer, verifier: trip.verifier },
    from: (trip?.from ?? '/').replace(/^\/+/, '/'),
  };
}
