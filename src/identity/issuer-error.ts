/** The OIDC issuer's keys cannot be had, so no JWT can be judged for now. */
export class IssuerError extends Error {
  override name = 'IssuerError';
}
