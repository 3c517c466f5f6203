// Whom an issuer's claims name.
import { claimAt, isUnverified, valuesAt } from './claims.js';
import { CredentialRefused } from './credential-refused.js';
import type { Identity } from './identity.js';
import { faultOfName } from './names.js';
import type { OidcOptions } from './oidc-options.js';

export function subjectOf(
  claims: object,
  { principalClaim = 'sub', tenantClaim, tenant = 'default' }: OidcOptions,
): Pick<Identity, 'name' | 'tenant'> {
  return {
    name: nameIn(claims, principalClaim),
    tenant: tenantClaim === undefined ? tenant : nameIn(claims, tenantClaim),
  };
}

export const isReviewer = (claims: object, { reviewer }: OidcOptions): boolean =>
  reviewer !== undefined &&
  !isUnverified(claims, reviewer.claim) &&
  valuesAt(claims, reviewer.claim).some(
    (value) => (typeof value === 'boolean' ? String(value) : value) === reviewer.value,
  );

function nameIn(claims: object, path: string): string {
  const value = claimAt(claims, path);
  if (isUnverified(claims, path))
    throw new CredentialRefused('The issuer has not verified the email address.');
  if (Number.isSafeInteger(value)) return String(value);
  if (value === undefined) throw new CredentialRefused(`The claim ${path} is missing.`);
  const fault = typeof value === 'string' ? faultOfName(value) : 'is not one name';
  if (fault) throw new CredentialRefused(`The claim ${path} ${fault}.`);
  return String(value);
}
