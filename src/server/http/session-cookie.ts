// A browser sends a host's cookies to every port, so the cookie alone must not be able to decide. It ends in the
// hash of a token that only the page holds, and the Docket knows the session by the whole cookie.
import { randomBytes } from 'node:crypto';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import type { CookieOptions } from 'hono/utils/cookie';
import type { Session } from '../../identity/identity.js';
import { hashOfSecret } from '../../identity/secrets.js';
import type { Site } from '../site.js';
import type { Exchange } from './context.js';

export const CSRF_HEADER = 'X-CSRF-Token';

const suffixOf = (csrfToken: string): string => `.${hashOfSecret(csrfToken)}`;

export function newCsrfToken(): { readonly csrfToken: string; readonly suffix: string } {
  const csrfToken = randomBytes(32).toString('hex');
  return { csrfToken, suffix: suffixOf(csrfToken) };
}

export const hasCsrfToken = (c: Exchange, cookie: string): boolean =>
  cookie.endsWith(suffixOf(c.req.header(CSRF_HEADER) ?? ''));

/** Named after the port, so that two inboxes on one host do not sign each other out. */
function cookieOf(c: Exchange, { publicUrl }: Site): { name: string; options: CookieOptions } {
  const { port, protocol } = new URL(publicUrl ?? c.req.url);
  const secure = protocol === 'https:';
  return {
    name: `${secure ? '__Host-' : ''}countersign${port && `-${port}`}`,
    options: { httpOnly: true, sameSite: 'Strict', secure, path: secure ? '/' : '/api' },
  };
}

export const sessionCookie = (c: Exchange, site: Site): string | undefined =>
  getCookie(c, cookieOf(c, site).name);

export function setSessionCookie(c: Exchange, site: Site, { secret, identity }: Session): void {
  const { name, options } = cookieOf(c, site);
  const ms = Date.parse(identity.expiresAt ?? '') - site.clock.now().getTime();
  setCookie(c, name, secret, { ...options, maxAge: Math.ceil(ms / 1000) });
}

export function clearSessionCookie(c: Exchange, site: Site): void {
  const { name, options } = cookieOf(c, site);
  deleteCookie(c, name, options);
}
