/** The ladder, most deterministic first. */
export const SOURCES = [
  'UserStated',
  'External',
  'Computed',
  'Conversation',
  'Inferred',
  'Default',
  'Empty',
] as const;

export type Source = (typeof SOURCES)[number];

export interface RelayRef {
  readonly principal: string;
  readonly channelIdentity: string;
  readonly messageId: string;
}

export interface UtteranceSpanBinding {
  readonly kind: 'utterance-span';
  readonly ref: { readonly offset: number; readonly length: number; readonly hash: string };
}

export interface ExternalBinding {
  readonly kind: 'external-ref';
  readonly ref: {
    readonly system: string;
    readonly recordId: string;
    readonly fetchedAt?: string;
    readonly contentHash?: string;
    readonly relay?: RelayRef;
  };
}

export interface ComputationBinding {
  readonly kind: 'computation-ref';
  readonly ref: {
    readonly rule: string;
    readonly inputs: readonly string[];
    readonly constant?: { readonly source: string; readonly verifiedOn: string };
  };
}

/** Where an auditor can check a tag's claim. */
export type Binding =
  | UtteranceSpanBinding
  | ExternalBinding
  | ComputationBinding
  | { readonly kind: 'reviewer-act'; readonly ref: { readonly entryId: string; readonly decisionAt: string } }
  | { readonly kind: 'form-input'; readonly ref: { readonly field: string } };

export interface Tag<Grade extends Source = Source> {
  readonly source: Grade;
  readonly confidence: number;
  readonly note: string | null;
  readonly at: string;
  readonly conversationTurn: number | null;
  readonly binding: Binding | null;
}

export interface Chain {
  readonly current: Tag;
  /** Newest first. */
  readonly prior: readonly Tag[];
}

export type TagClaim<Grade extends Source = Source> = Pick<Tag<Grade>, 'source' | 'confidence' | 'at'> &
  Partial<Tag<Grade>>;

/** Makes a whole tag, with its confidence clamped to [0, 1]. */
export function mintTag<Grade extends Source>(claim: TagClaim<Grade>): Tag<Grade> {
  return {
    source: claim.source,
    confidence: claim.source !== 'Empty' && claim.confidence > 0 ? Math.min(claim.confidence, 1) : 0,
    note: claim.note ?? null,
    at: claim.at,
    conversationTurn: claim.conversationTurn ?? null,
    binding: claim.binding ?? null,
  };
}

/** A chain of one tag, as a prepared field needs. */
export function chainOf(claim: TagClaim): Chain {
  return { current: mintTag(claim), prior: [] };
}

export function isAboveConversation(source: Source): boolean {
  return SOURCES.indexOf(source) < SOURCES.indexOf('Conversation');
}

export function putOnTop(chain: Chain, tag: Tag): Chain {
  return { current: tag, prior: [chain.current, ...chain.prior] };
}

/** The challenger won if it is the result's `current`. No tag is dropped. */
export function merge(chain: Chain, challenger: Tag): Chain {
  return beats(challenger, chain.current)
    ? putOnTop(chain, challenger)
    : { current: chain.current, prior: [challenger, ...chain.prior] };
}

function beats(challenger: Tag, incumbent: Tag): boolean {
  if (challenger.confidence !== incumbent.confidence) return challenger.confidence > incumbent.confidence;
  if (challenger.source !== incumbent.source)
    return SOURCES.indexOf(challenger.source) < SOURCES.indexOf(incumbent.source);
  return challenger.binding !== null && incumbent.binding === null;
}
