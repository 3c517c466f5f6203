import { CredentialRefused } from '../../identity/credential-refused.js';
import type { Identity, Role } from '../../identity/identity.js';
import { agentScopes } from '../../identity/oidc-options.js';
import type { Site } from '../site.js';
import type { Exchange } from './context.js';
import { HttpError } from './http-error.js';
import { CSRF_HEADER, hasCsrfToken, sessionCookie } from './session-cookie.js';

export const RESOURCE_METADATA_PATH = '/.well-known/oauth-protected-resource';

const WRONG_ROLE: Record<Role, string> = {
  agent: "This is an agent's token. Reviewing needs a reviewer's.",
  reviewer:
    "This is a reviewer's credential. MCP needs an agent's, so that no model holds one that can decide.",
};

/** Null for a token that is refused, and the request's line in the log then says why. */
export const identifyBearer = (c: Exchange, site: Site, bearer: string): Promise<Identity | null> =>
  site.authenticate(bearer).catch((error: unknown) => {
    if (!(error instanceof CredentialRefused)) throw error;
    c.set('reason', error.message);
    return null;
  });

/** Who the request's credential names now. A bearer token that fails does not fall back on the cookie. */
export async function identify(c: Exchange, site: Site): Promise<Identity | null> {
  const bearer = bearerOf(c);
  if (bearer !== undefined) return identifyBearer(c, site, bearer);
  const cookie = sessionCookie(c, site);
  return cookie ? site.storage.signIns.identify(cookie) : null;
}

/** The caller, if it has `role` and is within its rate. Otherwise it throws the refusal. */
export async function admit(c: Exchange, site: Site, role: Role | 'any'): Promise<Identity> {
  const identity = await identify(c, site);
  if (!identity) throw await noOne(c, site);
  requireRole(c, site, identity, role);
  const changes = c.req.method === 'POST' && bearerOf(c) === undefined;
  if (changes && !hasCsrfToken(c, sessionCookie(c, site) ?? ''))
    throw new HttpError(
      403,
      'csrf-token-invalid',
      `With a cookie, send the sign-in's csrfToken as ${CSRF_HEADER}, or sign in again.`,
    );
  return identity;
}

export function requireRole(c: Exchange, site: Site, identity: Identity, role: Role | 'any'): void {
  c.set('identity', identity);
  site.rates.ofCaller(identity);
  if (role !== 'any' && identity.role !== role)
    throw new HttpError(403, 'wrong-role', WRONG_ROLE[identity.role]);
}

async function noOne(c: Exchange, site: Site): Promise<HttpError> {
  const message = 'Sign in, or send "Authorization: Bearer TOKEN" with a token that is valid.';
  if (bearerOf(c) !== undefined) return unauthenticated(c, site, { message });
  const cookie = sessionCookie(c, site);
  if (!cookie)
    return unauthenticated(c, site, { message, reason: 'The request has no bearer token or cookie.' });
  const session = await site.storage.signIns.whyEnded(cookie);
  return unauthenticated(c, site, { message, reason: `The sign-in is ${session}.`, details: { session } });
}

interface Refusal {
  readonly message: string;
  /** For the log, unless `identifyBearer` has given one. */
  readonly reason?: string;
  readonly details?: object;
}

export function unauthenticated(c: Exchange, site: Site, { message, reason, details }: Refusal): HttpError {
  if (reason) c.set('reason', reason);
  site.rates.ofFailures(c.env.incoming.socket.remoteAddress);
  const challenge = ['realm="countersign"'];
  if (bearerOf(c) !== undefined) challenge.push('error="invalid_token"');
  if (site.gateway) challenge.push(`resource_metadata="${site.origin}${RESOURCE_METADATA_PATH}/mcp"`);
  if (site.oidc) challenge.push(`scope="${agentScopes(site.oidc).join(' ')}"`);
  const headers = { 'WWW-Authenticate': `Bearer ${challenge.join(', ')}` };
  return new HttpError(401, 'unauthenticated', message, headers, details);
}

export const bearerOf = (c: Exchange): string | undefined =>
  /^Bearer +(.*)/i.exec(c.req.header('authorization') ?? '')?.[1];
