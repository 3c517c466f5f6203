// The inbox as a client of the OIDC issuer.
import * as openid from 'openid-client';
import { secureUrl } from '../common/secure-url.js';
import { messageOf, SetupError } from '../common/setup-error.js';
import { CredentialRefused, quoted } from './credential-refused.js';
import { discover, ISSUER_PATIENCE_MS } from './discovery.js';
import { IssuerError } from './issuer-error.js';
import type { OidcClient, OidcOptions } from './oidc-options.js';

export async function configureClient(
  { issuer, jwksUrl }: OidcOptions,
  { id, secret }: OidcClient,
): Promise<openid.Configuration> {
  const isPlain = secureUrl(issuer, 'The OIDC issuer').protocol === 'http:';
  const server = {
    ...(await discover(issuer)),
    ...(jwksUrl && { jwks_uri: jwksUrl }),
  } as openid.ServerMetadata;
  for (const name of ['authorization_endpoint', 'token_endpoint', 'userinfo_endpoint'] as const) {
    const url = server[name];
    if (url !== undefined) secureUrl(url, `The OIDC issuer's ${name}`);
    else if (name !== 'userinfo_endpoint')
      throw new SetupError(
        `The OIDC issuer names no ${name}, so no one can sign in there. Leave out --oidc-client-id.`,
      );
  }
  // Issuers disagree on how a Basic header is encoded, so it is the second choice.
  const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
  const withSecret = takesPost ? openid.ClientSecretPost : openid.ClientSecretBasic;
  const configuration = new openid.Configuration(server, id, {}, secret ? withSecret(secret) : openid.None());
  configuration.timeout = ISSUER_PATIENCE_MS / 1000;
  if (isPlain) openid.allowInsecureRequests(configuration);
  openid.enableNonRepudiationChecks(configuration);
  return configuration;
}

/** Tells an issuer that says no, or whose answer is not to be trusted, from one that cannot be asked. */
export function failureOf(error: unknown): Error {
  if (error instanceof openid.AuthorizationResponseError || error instanceof openid.ResponseBodyError) {
    const detail = error.error_description ? `: ${quoted(error.error_description)}` : '';
    return new CredentialRefused(`The issuer answered ${quoted(error.error)}${detail}.`);
  }
  if (error instanceof openid.WWWAuthenticateChallengeError)
    return new CredentialRefused(
      `The issuer answered ${error.status} ${quoted(error.cause[0]?.parameters.error ?? 'unauthorized')}. Check --oidc-client-id and its secret.`,
    );
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  const isUnanswered =
    !(error instanceof openid.ClientError) ||
    error.cause instanceof Response ||
    error.code === 'OAUTH_TIMEOUT' ||
    error.code === 'OAUTH_ABORT';
  return isUnanswered
    ? new IssuerError(`The OIDC issuer did not finish a sign-in: ${messageOf(cause)}`, { cause: error })
    : new CredentialRefused(`The issuer's answer does not hold: ${messageOf(cause)}.`);
}
