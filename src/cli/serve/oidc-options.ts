import { SetupError } from '../../common/setup-error.js';
import type { OidcClient, OidcOptions } from '../../identity/oidc-options.js';
import type { OidcFlags } from './flags.js';

export function oidcOptions(flags: OidcFlags): OidcOptions | undefined {
  if (!Object.keys(flags).some((name) => name.startsWith('oidc'))) return undefined;
  const { oidcIssuer: issuer, oidcAudience: audience, oidcReviewer, oidcTenant, oidcTenantClaim } = flags;
  if (!issuer) throw new SetupError('The other --oidc- flags need --oidc-issuer.');
  if (oidcReviewer !== undefined && !audience && !flags.oidcClientId)
    throw new SetupError(
      '--oidc-reviewer needs --oidc-client-id, for reviewers to sign in at the issuer, or --oidc-audience, for them to send JWTs.',
    );
  if (oidcTenant && oidcTenantClaim)
    throw new SetupError('Pass one of --oidc-tenant and --oidc-tenant-claim.');
  const [, claim, value] = /^([^=]+)=(.+)$/.exec(oidcReviewer ?? '') ?? [];
  if (oidcReviewer !== undefined && !value)
    throw new SetupError('--oidc-reviewer takes CLAIM=VALUE, such as groups=approvers.');
  return {
    issuer,
    audience,
    jwksUrl: flags.oidcJwksUrl,
    scopes: flags.oidcScope,
    client: clientOf(flags),
    principalClaim: flags.oidcPrincipalClaim,
    tenantClaim: oidcTenantClaim,
    tenant: oidcTenant,
    reviewer: claim && value ? { claim, value } : undefined,
  };
}

function clientOf(flags: OidcFlags): OidcClient | undefined {
  const { oidcClientSecret: secret, oidcSignInScope: scopes, oidcSignInMinutes: minutes } = flags;
  const id = flags.oidcClientId?.trim();
  if (!id) {
    if (!secret && !scopes && !minutes) return undefined;
    throw new SetupError('--oidc-client-secret and the --oidc-sign-in- flags need --oidc-client-id.');
  }
  if (flags.oidcReviewer === undefined)
    throw new SetupError(
      '--oidc-client-id needs --oidc-reviewer, such as groups=approvers. An account at the issuer does not make a reviewer.',
    );
  return { id, secret: secret?.trim(), scopes, minutes };
}
