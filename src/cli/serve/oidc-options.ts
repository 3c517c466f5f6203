import { SetupError } from '../../common/setup-error.js';
import type { OidcOptions } from '../../identity/oidc.js';
import type { OidcFlags } from './flags.js';

export function oidcOptions(flags: OidcFlags): OidcOptions | undefined {
  if (!Object.keys(flags).some((name) => name.startsWith('oidc'))) return undefined;
  const { oidcIssuer: issuer, oidcAudience: audience, oidcReviewer, oidcTenant, oidcTenantClaim } = flags;
  if (!issuer || !audience) throw new SetupError('OIDC needs both --oidc-issuer and --oidc-audience.');
  if (oidcTenant && oidcTenantClaim)
    throw new SetupError('Pass one of --oidc-tenant and --oidc-tenant-claim.');
  const [, claim, value] = /^([^=]+)=(.+)$/.exec(oidcReviewer ?? '') ?? [];
  if (oidcReviewer !== undefined && !value)
    throw new SetupError('--oidc-reviewer takes CLAIM=VALUE, such as groups=approvers.');
  return {
    issuer,
    audience,
    jwksUrl: flags.oidcJwksUrl,
    principalClaim: flags.oidcPrincipalClaim,
    tenantClaim: oidcTenantClaim,
    tenant: oidcTenant,
    reviewer: claim && value ? { claim, value } : undefined,
  };
}
