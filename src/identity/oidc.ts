import { createRemoteJWKSet, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose';
import { z } from 'zod';
import type { Clock } from '../common/clock.js';
import { secureUrl } from '../common/secure-url.js';
import { messageOf, SetupError } from '../common/setup-error.js';
import type { CallersSection } from '../contract/access-section.js';
import { claimAt, isUnverified, rolesAndAttributes, valuesAt } from './claims.js';
import type { Identity } from './identity.js';
import { IssuerError } from './issuer-error.js';
import { faultOfName } from './names.js';

/** A claim is named exactly (`https://example.com/tenant`) or by a dotted path (`realm_access.roles`). */
export interface OidcOptions {
  readonly issuer: string;
  readonly audience: string;
  /** By default it is found through the issuer's discovery document. */
  readonly jwksUrl?: string | undefined;
  /** The default is `sub`. */
  readonly principalClaim?: string | undefined;
  /** A JWT that lacks it is refused. With none, every bearer belongs to `tenant`. */
  readonly tenantClaim?: string | undefined;
  /** The default is `default`. */
  readonly tenant?: string | undefined;
  /** A bearer is a reviewer if this claim is, or lists, this value. With none, every bearer is an agent. */
  readonly reviewer?: { readonly claim: string; readonly value: string } | undefined;
}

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
const discoveryDocument = z.object({ issuer: z.string(), jwks_uri: z.string() });

/** The verifier gives null for a bad JWT. It throws if the issuer's keys cannot be had, which is no fault of the bearer. */
export async function openOidc(
  options: OidcOptions,
  clock: Clock,
  callers?: () => CallersSection | undefined,
): Promise<(jwt: string) => Promise<Identity | null>> {
  const { issuer, audience } = options;
  secureUrl(issuer, 'The OIDC issuer');
  if (audience.trim() === '')
    throw new SetupError('OIDC needs an audience: the name that its tokens give this gateway.');
  const remoteKeys = createRemoteJWKSet(
    secureUrl(options.jwksUrl ?? (await discoverKeys(issuer)), 'The OIDC key set'),
  );
  const keyFor: JWTVerifyGetKey = (header, token) =>
    remoteKeys(header, token).catch((error) => {
      if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys)
        throw error;
      throw new IssuerError(`The keys of the OIDC issuer ${issuer} are unavailable: ${messageOf(error)}`, {
        cause: error,
      });
    });

  return async (jwt) => {
    try {
      const { payload } = await jwtVerify(jwt, keyFor, {
        issuer,
        audience,
        algorithms: ALGORITHMS,
        requiredClaims: ['exp'],
        clockTolerance: CLOCK_TOLERANCE_SECONDS,
        currentDate: clock.now(),
      });
      const bearer = bearerOf(payload, options);
      return bearer && { ...bearer, ...rolesAndAttributes(jwt, callers?.()) };
    } catch (error) {
      if (error instanceof errors.JOSEError) return null;
      throw error;
    }
  };
}

async function discoverKeys(issuer: string): Promise<string> {
  const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(10_000), redirect: 'error' });
    if (!response.ok) throw new Error(`it answered ${response.status}`);
    const { data } = discoveryDocument.safeParse(await response.json());
    if (!data) throw new Error('it lacks "issuer" or "jwks_uri"');
    if (data.issuer !== issuer) throw new Error(`it names the issuer "${data.issuer}", not "${issuer}"`);
    return data.jwks_uri;
  } catch (error) {
    throw new SetupError(
      `Cannot use the OIDC discovery document ${url}: ${messageOf((error as Error).cause ?? error)}.`,
    );
  }
}

function bearerOf(claims: JWTPayload, options: OidcOptions): Omit<Identity, 'roles' | 'attributes'> | null {
  const { principalClaim = 'sub', tenantClaim, reviewer } = options;
  const name = nameIn(claims, principalClaim);
  const tenant = tenantClaim === undefined ? (options.tenant ?? 'default') : nameIn(claims, tenantClaim);
  if (name === null || tenant === null) return null;
  if (isUnverified(claims, principalClaim)) return null;
  const isReviewer =
    reviewer !== undefined &&
    valuesAt(claims, reviewer.claim).some(
      (value) => (typeof value === 'boolean' ? String(value) : value) === reviewer.value,
    );
  const expiresAt = new Date(Math.min((claims.exp ?? 0) * 1000, LAST_INSTANT_MS)).toISOString();
  return { role: isReviewer ? 'reviewer' : 'agent', name, tenant, tokenId: null, expiresAt };
}

function nameIn(claims: JWTPayload, path: string): string | null {
  const value = claimAt(claims, path);
  if (Number.isSafeInteger(value)) return String(value);
  return typeof value === 'string' && faultOfName(value) === null ? value : null;
}
