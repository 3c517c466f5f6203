/** Which side a credential is for. It has nothing to do with the `roles` that a contract names. */
export type Role = 'agent' | 'reviewer';

/** Who a credential says its bearer is. */
export interface Identity {
  readonly role: Role;
  /** An agent's principal, or a reviewer's name. */
  readonly name: string;
  readonly tenant: string;
  readonly roles: readonly string[];
  /** An agent's, as its credential gives them. `agentCaller` checks them against a contract. */
  readonly attributes: Readonly<Record<string, unknown>>;
  /** A JWT's roles claim holds something other than names, so `roles` may lack some. */
  readonly hasUnreadRoles?: boolean;
  /** The contracts that an agent's stored token could be meant for. It opens a gateway only if that is one. */
  readonly contracts?: readonly string[];
  /** The stored token that this identity rests on, if any. */
  readonly tokenId: string | null;
  readonly expiresAt: string | null;
}

export type StoredAttributes = Readonly<Record<string, readonly string[]>>;

export interface TokenRequest {
  readonly role: Role;
  readonly name: string;
  readonly tenant: string;
  readonly roles?: readonly string[] | undefined;
  /** For an agent alone. */
  readonly attributes?: StoredAttributes | undefined;
  /** The name of the contract that an agent's token is for. */
  readonly contract?: string | undefined;
  /** With none, the token lasts until it is revoked. */
  readonly ttlMs?: number | undefined;
}

export type LinkRequest = Pick<TokenRequest, 'name' | 'tenant' | 'roles' | 'ttlMs'>;

export interface TokenSummary {
  /** Names the token in lists and in the audit log. It is no secret. */
  readonly id: string;
  readonly role: Role;
  readonly name: string;
  readonly tenant: string;
  readonly roles: readonly string[];
  readonly attributes: StoredAttributes;
  readonly contract: string | null;
  readonly status: 'active' | 'expired' | 'revoked';
  readonly createdAt: string;
  readonly expiresAt: string | null;
}

export interface Tokens {
  /** Only the token's hash is stored, so it cannot be shown again. */
  create(request: TokenRequest): Promise<{ readonly id: string; readonly token: string }>;
  /** Null for a token that is unknown, expired or revoked. */
  identify(token: string): Promise<Identity | null>;
  /** Whatever its status. Null for one that is unknown. */
  find(token: string): Promise<TokenSummary | null>;
  /** Notes that a gateway serves this contract from the Docket. */
  noteContract(name: string): Promise<void>;
  list(tenant?: string): Promise<TokenSummary[]>;
  /** False if there is no such token. Revoking twice changes nothing. */
  revoke(id: string): Promise<boolean>;
}

export interface Session {
  /** The cookie's value. */
  readonly secret: string;
  readonly identity: Identity;
}

/** `closed` is also what a session reads as once nothing is kept of it. */
export type SessionEnd = 'expired' | 'revoked' | 'closed';

/** Browser sign-ins. They are for reviewers alone. A `suffix` becomes the end of the session's secret. */
export interface SignIns {
  /** The secret of a link that signs in once, within 15 minutes unless told otherwise. */
  createLink(reviewer: LinkRequest): Promise<string>;
  /** Null for a link that is unknown, used or expired. */
  redeemLink(secret: string, suffix?: string): Promise<Session | null>;
  /** Lasts 12 hours, and never longer than the token or JWT behind `reviewer`. It throws for an agent. */
  openSession(reviewer: Identity, suffix?: string): Promise<Session>;
  identify(sessionSecret: string): Promise<Identity | null>;
  /** For a secret that `identify` does not know. */
  whyEnded(sessionSecret: string): Promise<SessionEnd>;
  closeSession(sessionSecret: string): Promise<void>;
}
