import { z } from 'zod';
import type { Identity, Session } from '../../identity/identity.js';
import type { SignedIn, SignInRequest, WhoAmI } from '../api-types.js';
import { identifyBearer, requireRole, unauthenticated } from '../http/admit.js';
import type { Exchange } from '../http/context.js';
import { clearSessionCookie, newCsrfToken, sessionCookie, setSessionCookie } from '../http/session-cookie.js';
import type { Site } from '../site.js';
import { reviewerFromIssuer } from './issuer-routes.js';
import { type Route, route } from './route.js';

const whoAmI = ({ name, role, roles, tenant, expiresAt }: Identity, { clock }: Site): WhoAmI => ({
  name,
  role,
  roles,
  tenant,
  expiresAt,
  now: clock.now().toISOString(),
});

async function signIn(c: Exchange, site: Site, request: SignInRequest, suffix: string): Promise<Session> {
  const { signIns } = site.storage;
  if ('code' in request) {
    const session = await signIns.redeemLink(request.code.trim(), suffix);
    if (!session)
      throw unauthenticated(c, site, {
        message: 'This link has been used or has expired. "countersign inbox" prints a new one.',
        reason: 'The link is unknown, used or expired.',
      });
    c.set('identity', session.identity);
    return session;
  }
  if ('answer' in request) return signIns.openSession(await reviewerFromIssuer(c, site, request), suffix);
  const identity = await identifyBearer(c, site, request.token);
  if (!identity) throw unauthenticated(c, site, { message: 'This token is unknown, expired or revoked.' });
  requireRole(c, site, identity, 'reviewer');
  return signIns.openSession(identity, suffix);
}

async function closeCurrentSession(c: Exchange, site: Site): Promise<void> {
  const cookie = sessionCookie(c, site);
  if (cookie) await site.storage.signIns.closeSession(cookie);
}

export const SESSION_ROUTES: readonly Route[] = [
  route({
    method: 'GET',
    path: '/api/session',
    access: 'any',
    operationId: 'whoAmI',
    summary: 'Who the credential names',
    answer: 'WhoAmI',
    handle: ({ site, caller }) => whoAmI(caller, site),
  }),
  route({
    method: 'POST',
    path: '/api/session',
    access: 'public',
    operationId: 'signIn',
    summary:
      "Exchange a one-time link's code, a reviewer's token or JWT, or the issuer's answer, for a cookie",
    body: z.union(
      [
        z.strictObject({ code: z.string() }),
        z.strictObject({ token: z.string() }),
        z.strictObject({ answer: z.string().max(16_384), verifier: z.string().min(43).max(128) }),
      ],
      'Send either {"code": …} or {"token": …}, or {"answer": …, "verifier": …}',
    ),
    answer: 'SignedIn',
    async handle({ c, site, body }): Promise<SignedIn> {
      const { csrfToken, suffix } = newCsrfToken();
      const session = await signIn(c, site, body, suffix);
      await closeCurrentSession(c, site);
      setSessionCookie(c, site, session);
      return { ...whoAmI(session.identity, site), csrfToken };
    },
  }),
  route({
    method: 'DELETE',
    path: '/api/session',
    access: 'public',
    operationId: 'signOut',
    summary: "End the cookie's session, if it has one",
    answer: 'nothing',
    async handle({ c, site }) {
      await closeCurrentSession(c, site);
      clearSessionCookie(c, site);
      return c.body(null, 204);
    },
  }),
];
