import { type Clock, systemClock } from '../common/clock.js';
import type { CallersSection } from '../contract/access-section.js';
import type { Identity, Tokens } from './identity.js';
import type { OidcOptions } from './oidc.js';
import { SECRET_PREFIX } from './secrets.js';

const LONGEST_BEARER = 16_384;

/** Null for a credential that is not valid. It throws when the Docket or the issuer cannot be asked. */
export type Authenticate = (bearer: string) => Promise<Identity | null>;

export interface AuthenticatorOptions {
  readonly tokens: Tokens;
  readonly oidc?: OidcOptions | undefined;
  /** Where a JWT holds its roles and attributes, under the contract in force. */
  readonly callers?: (() => CallersSection | undefined) | undefined;
  readonly clock?: Clock | undefined;
}

/** One check for stored tokens and JWTs. A link or a session cookie is never a bearer token. */
export async function createAuthenticator({
  tokens,
  oidc,
  callers,
  clock = systemClock,
}: AuthenticatorOptions): Promise<Authenticate> {
  const verifyJwt = oidc && (await (await import('./oidc.js')).openOidc(oidc, clock, callers));
  return async (given) => {
    const bearer = given.trim();
    if (bearer.length > LONGEST_BEARER) return null;
    if (bearer.startsWith(SECRET_PREFIX.token)) return tokens.identify(bearer);
    return verifyJwt ? verifyJwt(bearer) : null;
  };
}
