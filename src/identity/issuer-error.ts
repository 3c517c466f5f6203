/** The OIDC issuer cannot be asked, so no JWT or sign-in can be judged for now. */
export class IssuerError extends Error {
  override name = 'IssuerError';
}
