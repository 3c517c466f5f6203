/** A claim is named exactly (`https://example.com/tenant`) or by a dotted path (`realm_access.roles`). */
export interface OidcOptions {
  readonly issuer: string;
  /** An `aud` that is accepted beside the server's own URLs. */
  readonly audience?: string | undefined;
  /** By default it is found through the issuer's discovery document. */
  readonly jwksUrl?: string | undefined;
  /** What an MCP client is told to ask the issuer for. The default is `openid`. */
  readonly scopes?: readonly string[] | undefined;
  /** The default is `sub`. */
  readonly principalClaim?: string | undefined;
  /** A JWT that lacks it is refused. With none, every bearer belongs to `tenant`. */
  readonly tenantClaim?: string | undefined;
  /** The default is `default`. */
  readonly tenant?: string | undefined;
  /** A person is a reviewer if this claim is, or lists, this value. With none, no one is. */
  readonly reviewer?: { readonly claim: string; readonly value: string } | undefined;
  /** With it, reviewers sign in at the issuer, and every bearer of a JWT is an agent. */
  readonly client?: OidcClient | undefined;
}

/** The inbox, as the issuer knows it. */
export interface OidcClient {
  readonly id: string;
  /** A public client has none. */
  readonly secret?: string | undefined;
  /** By default `openid`, and those of the issuer's that give the claims in use. */
  readonly scopes?: readonly string[] | undefined;
  /** How long a sign-in lasts before the issuer is asked again. */
  readonly minutes?: number | undefined;
}

/** Someone whom the issuer drops keeps the inbox for this long at most. */
export const DEFAULT_SIGN_IN_MINUTES = 60;

/** Every issuer knows `openid`, and some refuse a request that names no scope or an unknown one. */
export const agentScopes = ({ scopes = ['openid'] }: OidcOptions): readonly string[] => scopes;
