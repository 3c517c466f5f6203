/** A verified person. */
export interface Member {
  readonly kind: 'member';
  readonly id: string;
}

/** A program. It speaks for a person only when it has both `assertedMember` and `relay`. */
export interface Service {
  readonly kind: 'service';
  readonly id: string;
  readonly assertedMember?: string;
  readonly relay?: { readonly channelIdentity: string; readonly messageId: string };
}

export type Principal = Member | Service;

export interface Turn {
  /** The user's words, unmodified. `null` means that the host has none, which differs from `""`. */
  readonly utterance: string | null;
  readonly messageId: string;
  readonly at: string;
}

/** Who acts on an entry that is already filed. Every turn context is one. */
export interface Caller {
  readonly tenantId: string;
  readonly conversationId?: string;
  /** `null` if the host could not tell who it is. */
  readonly principal: Principal | null;
}

/** Passed to each call, so that interleaved conversations share nothing. */
export interface TurnContext extends Caller {
  readonly conversationId: string;
  readonly channel: string;
  readonly turn: Turn;
}
