// A reviewer's sign-in at the issuer: the authorization code flow, with PKCE. The page keeps the verifier, and the
// state and the nonce are derived from it, so the server keeps nothing and any process can finish what another began.
import * as openid from 'openid-client';
import type { Clock } from '../common/clock.js';
import type { CallersSection } from '../contract/access-section.js';
import { claimAt, exactClaims, rolesAndAttributes } from './claims.js';
import type { Identity } from './identity.js';
import { configureClient, failureOf } from './issuer-client.js';
import { DEFAULT_SIGN_IN_MINUTES, type OidcClient, type OidcOptions } from './oidc-options.js';
import { hashOfSecret } from './secrets.js';
import { isReviewer, subjectOf } from './subject.js';

export interface IssuerSignIn {
  /** Where to send the browser. With `afresh`, the issuer asks who is there though it has a session. */
  begin(afresh: boolean): Promise<{ readonly url: string; readonly verifier: string }>;
  /** `answer` is the query that the browser came back with. Someone who is no reviewer is an `agent`. */
  finish(answer: string, verifier: string): Promise<Identity>;
}

interface Surroundings {
  readonly clock: Clock;
  readonly redirectUri: () => string;
  readonly callers: () => CallersSection | undefined;
}

const stateOf = (verifier: string): string => hashOfSecret(`state ${verifier}`);
const nonceOf = (verifier: string): string => hashOfSecret(`nonce ${verifier}`);

export async function openIssuerSignIn(
  options: OidcOptions,
  client: OidcClient,
  { clock, redirectUri, callers }: Surroundings,
): Promise<IssuerSignIn> {
  const configuration = await configureClient(options, client);
  const { scopes_supported: known = [], userinfo_endpoint: userInfoUrl } = configuration.serverMetadata();
  const claimsInUse = (): string[] =>
    [
      options.principalClaim,
      options.tenantClaim,
      options.reviewer?.claim,
      callers()?.roles_claim ?? 'roles',
    ].filter((claim) => claim !== undefined);

  /** Some issuers give `groups` or `roles` only for a scope of that name, and others refuse such a scope. */
  const usualScopes = (): string[] => [
    'profile',
    'email',
    ...claimsInUse().filter((claim) => known.includes(claim)),
  ];

  async function claimsOf(answer: string, verifier: string): Promise<object> {
    const url = Object.assign(new URL(redirectUri()), { search: answer });
    const tokens = await openid.authorizationCodeGrant(configuration, url, {
      pkceCodeVerifier: verifier,
      expectedState: stateOf(verifier),
      expectedNonce: nonceOf(verifier),
    });
    const signed = exactClaims(tokens.id_token ?? '');
    // In this flow an issuer may keep all but `sub` out of the ID token.
    if (!userInfoUrl || claimsInUse().every((claim) => claimAt(signed, claim) !== undefined)) return signed;
    const more = await openid.fetchUserInfo(configuration, tokens.access_token, tokens.claims()?.sub ?? '');
    return { ...more, ...signed };
  }

  return {
    async begin(afresh) {
      const verifier = openid.randomPKCECodeVerifier();
      const { href } = openid.buildAuthorizationUrl(configuration, {
        redirect_uri: redirectUri(),
        scope: [...new Set(['openid', ...(client.scopes ?? usualScopes())])].join(' '),
        code_challenge: await openid.calculatePKCECodeChallenge(verifier),
        code_challenge_method: 'S256',
        state: stateOf(verifier),
        nonce: nonceOf(verifier),
        ...(afresh && { prompt: 'login' }),
      });
      return { url: href, verifier };
    },

    async finish(answer, verifier) {
      const claims = await claimsOf(answer, verifier).catch((error: unknown) =>
        Promise.reject(failureOf(error)),
      );
      const { roles } = rolesAndAttributes(claims, callers());
      const lastsMs = (client.minutes ?? DEFAULT_SIGN_IN_MINUTES) * 60_000;
      return {
        role: isReviewer(claims, options) ? 'reviewer' : 'agent',
        ...subjectOf(claims, options),
        roles,
        attributes: {},
        tokenId: null,
        expiresAt: new Date(clock.now().getTime() + lastsMs).toISOString(),
      };
    },
  };
}
