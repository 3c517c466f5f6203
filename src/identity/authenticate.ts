import { type Clock, systemClock } from '../common/clock.js';
import type { CallersSection } from '../contract/access-section.js';
import { CredentialRefused } from './credential-refused.js';
import type { Identity, Tokens } from './identity.js';
import type { OidcOptions } from './oidc-options.js';
import { SECRET_PREFIX } from './secrets.js';

const LONGEST_BEARER = 16_384;

/** It throws `CredentialRefused`, and another error when the Docket or the issuer cannot be asked. */
export type Authenticate = (bearer: string) => Promise<Identity>;

export interface AuthenticatorOptions {
  readonly tokens: Tokens;
  readonly oidc?: OidcOptions | undefined;
  /** Where a JWT holds its roles and attributes. */
  readonly callers?: () => CallersSection | undefined;
  /** The server's own, which a JWT may name as its audience. */
  readonly origin?: () => string;
  readonly clock?: Clock | undefined;
}

/** One check for stored tokens and JWTs. A link or a session cookie is never a bearer token. */
export async function createAuthenticator({
  tokens,
  oidc,
  callers,
  origin,
  clock = systemClock,
}: AuthenticatorOptions): Promise<Authenticate> {
  const verifyJwt = oidc && (await (await import('./oidc.js')).openOidc(oidc, clock));
  return async (given) => {
    const bearer = given.trim();
    if (bearer.length > LONGEST_BEARER)
      throw new CredentialRefused(`The token is longer than ${LONGEST_BEARER} characters.`);
    if (bearer.startsWith(SECRET_PREFIX.token)) {
      const identity = await tokens.identify(bearer);
      if (identity) return identity;
      const known = await tokens.find(bearer);
      throw new CredentialRefused(
        known ? `The token ${known.id} is ${known.status}.` : 'The token is not one of this Docket.',
      );
    }
    if (verifyJwt) return verifyJwt(bearer, origin?.(), callers?.());
    throw new CredentialRefused('The token is not a stored one, and no --oidc-issuer is set.');
  };
}
