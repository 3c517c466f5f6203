// Finding things in the claims of a JWT that is already verified.
import type { CallersSection } from '../contract/access-section.js';
import type { Identity } from './identity.js';

/** `path` is a claim's own name, or names joined by dots. A name may hold dots itself, as a URL does. */
export function claimAt(claims: unknown, path: string): unknown {
  if (typeof claims !== 'object' || claims === null || Array.isArray(claims)) return undefined;
  if (Object.hasOwn(claims, path)) return Reflect.get(claims, path);
  for (const { index } of path.matchAll(/\./g)) {
    const name = path.slice(0, index);
    const found = Object.hasOwn(claims, name)
      ? claimAt(Reflect.get(claims, name), path.slice(index + 1))
      : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Only OAuth's scopes are a list within a string. A group called "former reviewers" is one value. */
export function valuesAt(claims: unknown, path: string): unknown[] {
  const value = claimAt(claims, path) ?? [];
  const isScopes = typeof value === 'string' && (path === 'scope' || path === 'scp');
  return isScopes ? value.split(' ').filter(Boolean) : [value].flat();
}

/** Many issuers let people type any address, and say so. */
export const isUnverified = (claims: unknown, path: string): boolean =>
  path === 'email' && String(claimAt(claims, 'email_verified')) === 'false';

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.e+-]*/gi;

/** Each number is kept as the text that the issuer signed. Parsed, a long id would round to someone else's. */
export function exactClaims(jwt: string): object {
  const json = new TextDecoder().decode(Buffer.from(jwt.split('.')[1] ?? '', 'base64url'));
  return JSON.parse(
    json.replace(STRING_OR_NUMBER, (token) => (token.startsWith('"') ? token : `"${token}"`)),
  );
}

export function rolesAndAttributes(
  claims: object,
  { roles_claim = 'roles', attributes = {} }: CallersSection = {},
): Pick<Identity, 'roles' | 'attributes' | 'hasUnreadRoles'> {
  const listed = valuesAt(claims, roles_claim);
  const roles = listed.filter((role) => typeof role === 'string');
  const found = Object.entries(attributes).map(([name, { claim = name }]) => [
    name,
    isUnverified(claims, claim) ? [] : valuesAt(claims, claim),
  ]);
  return {
    roles,
    attributes: Object.fromEntries(found),
    ...(roles.length < listed.length && { hasUnreadRoles: true }),
  };
}
