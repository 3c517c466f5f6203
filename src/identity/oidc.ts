import { createRemoteJWKSet, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose';
import type { Clock } from '../common/clock.js';
import { secureUrl } from '../common/secure-url.js';
import { messageOf, SetupError } from '../common/setup-error.js';
import type { CallersSection } from '../contract/access-section.js';
import { exactClaims, rolesAndAttributes, valuesAt } from './claims.js';
import { CredentialRefused, quoted } from './credential-refused.js';
import { discover } from './discovery.js';
import type { Identity } from './identity.js';
import { IssuerError } from './issuer-error.js';
import type { OidcOptions } from './oidc-options.js';
import { isReviewer, subjectOf } from './subject.js';

const ALGORITHMS = [
  'RS256',
  'RS384',
  'RS512',
  'PS256',
  'PS384',
  'PS512',
  'ES256',
  'ES384',
  'ES512',
  'EdDSA',
  'Ed25519',
];
const CLOCK_TOLERANCE_SECONDS = 30;
const LAST_INSTANT_MS = 8.64e15;

/** It throws `CredentialRefused`; or `IssuerError` if the keys cannot be had, which is no fault of the bearer. */
export type VerifyJwt = (jwt: string, origin?: string, callers?: CallersSection) => Promise<Identity>;

export async function openOidc(options: OidcOptions, clock: Clock): Promise<VerifyJwt> {
  const { issuer, audience } = options;
  secureUrl(issuer, 'The OIDC issuer');
  if (audience?.trim() === '')
    throw new SetupError(
      'OIDC needs an audience that is not blank: the name that its tokens give this gateway.',
    );
  const keyFor = keysOf(issuer, options.jwksUrl ?? (await discover(issuer)).jwks_uri);

  return async (jwt, origin, callers) => {
    const resources = origin === undefined ? [] : [`${origin}/mcp`, origin, `${origin}/`];
    const audiences = audience === undefined ? resources : [audience, ...resources];
    const { payload } = await jwtVerify(jwt, keyFor, {
      issuer,
      audience: audiences,
      algorithms: ALGORITHMS,
      requiredClaims: ['exp'],
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
      currentDate: clock.now(),
    }).catch((error: unknown) => {
      throw error instanceof errors.JOSEError
        ? new CredentialRefused(faultOf(error, { iss: issuer, aud: audiences }))
        : error;
    });
    return {
      role: mayReview(payload, options, resources[0]) ? 'reviewer' : 'agent',
      ...subjectOf(payload, options),
      ...rolesAndAttributes(exactClaims(jwt), callers),
      tokenId: null,
      expiresAt: new Date(Math.min((payload.exp ?? 0) * 1000, LAST_INSTANT_MS)).toISOString(),
    };
  };
}

function keysOf(issuer: string, url: string): JWTVerifyGetKey {
  const remoteKeys = createRemoteJWKSet(secureUrl(url, 'The OIDC key set'));
  return (header, token) =>
    remoteKeys(header, token).catch((error) => {
      if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys)
        throw error;
      throw new IssuerError(`The keys of the OIDC issuer ${issuer} are unavailable: ${messageOf(error)}`, {
        cause: error,
      });
    });
}

/** A reviewer's own MCP client gets a token with the reviewer's groups in it, and a model must not hold one that decides. */
function mayReview(claims: JWTPayload, options: OidcOptions, mcpUrl: string | undefined): boolean {
  const audiences = [claims.aud].flat();
  const isForApi = audiences.includes(options.audience) && !audiences.includes(mcpUrl);
  return !options.client && isForApi && !hasAgentScope(claims, options) && isReviewer(claims, options);
}

/** Entra is asked for `RESOURCE/NAME`, and puts the name alone in a token whose audience is not that resource. */
function hasAgentScope(claims: JWTPayload, { scopes = [] }: OidcOptions): boolean {
  const granted = [...valuesAt(claims, 'scope'), ...valuesAt(claims, 'scp')];
  return granted.some((name) => scopes.some((scope) => scope === name || scope.endsWith(`/${name}`)));
}

/** Claims are checked after the signature, so those that are quoted are the issuer's own. */
function faultOf(error: errors.JOSEError, wanted: { iss: string; aud: readonly string[] }): string {
  if (error instanceof errors.JWTExpired) return 'The JWT has expired.';
  if (error instanceof errors.JWTClaimValidationFailed) {
    const { claim, reason, payload } = error;
    if (reason === 'missing') return `The JWT has no ${claim}.`;
    if (claim === 'iss' || claim === 'aud')
      return `The JWT's ${claim} is ${quoted(payload[claim])}, and must be ${[wanted[claim]].flat().map(quoted).join(' or ')}.`;
    return claim === 'nbf' ? 'The JWT is not valid yet.' : `The JWT's ${claim} is not valid.`;
  }
  if (error instanceof errors.JWSInvalid || error instanceof errors.JWTInvalid)
    return 'The token is neither a stored one nor a signed JWT. An issuer may give such a token for a resource that it does not know.';
  if (error instanceof errors.JOSEAlgNotAllowed) return "The JWT's algorithm is not a public-key one.";
  return "The JWT is not signed with one of the issuer's keys.";
}
