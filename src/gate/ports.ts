import type { Json, JsonObject } from '../common/json.js';
import type { Claims } from '../docket/docket.js';
import type { Labels } from '../docket/row.js';
import type { Affidavit, FieldSchema, Operation } from '../protocol/affidavit.js';
import type { EvidenceCard } from '../protocol/card.js';
import type { Principal, Turn, TurnContext } from '../protocol/context.js';
import type { Amendments, DocketEntry, Requirement } from '../protocol/entry.js';
import type { Notification } from '../protocol/notification.js';
import type { ComputationBinding, ExternalBinding, Source } from '../protocol/provenance.js';

export type Awaitable<Value> = Value | Promise<Value>;

/** A value that the host looked up or computed. It must say where it can be checked. */
export interface Intercepted {
  readonly value: Json;
  readonly source: 'External' | 'Computed';
  readonly confidence: number;
  readonly binding: ExternalBinding | ComputationBinding;
  readonly evidence?: string | null;
}

export interface Interceptor {
  resolve(operation: Operation, ctx: TurnContext): Awaitable<Readonly<Record<string, Intercepted>>>;
}

/** What a model read from the turn. It cannot name a grade: the gate looks for the value itself. */
export interface InferenceReport {
  readonly value: Json;
  readonly confidence: number;
  /** Believed only when the turn has no utterance at all. */
  readonly presence?: 'literal' | 'inferred';
  readonly utteranceSpan?: { readonly start: number; readonly end: number } | null;
}

export interface InferencePort {
  infer(turn: Turn, schema: FieldSchema): Awaitable<Readonly<Record<string, InferenceReport>>>;
}

/** What is known of a filing beyond its Affidavit. */
export interface FilingFacts {
  readonly toolName: string;
  readonly attachment: Json;
  readonly supersedes: string | null;
  readonly undoes: string | null;
}

export interface ProjectionPort {
  /** The entity's values now. `null` passes the question to the next source. */
  previousValues(operation: Operation, ctx: TurnContext, facts: FilingFacts): Awaitable<JsonObject | null>;
}

export interface Verdict {
  readonly requirement: Requirement;
  readonly ttlMs?: number;
  /** For a Standing Order: the highest risk score at which it fires. */
  readonly threshold?: number;
  /** Shown on the card. */
  readonly reason?: string;
  /** For a Standing Order: who is asked if it does not fire. One reviewer by default. */
  readonly otherwise?: Exclude<Requirement, 'StandingOrder'>;
  /** For a Standing Order: claimed in the filing's own write. If one fails, a person is asked. */
  readonly claims?: Pick<Claims, 'once' | 'counters'> & {
    /** What the card says when that kind of claim fails. */
    readonly reasons?: { readonly once?: string; readonly counters?: string };
  };
}

export interface Policy {
  readonly id: string;
  readonly version?: string;
  /** The sources that its verdict rests on. A Standing Order needs their tags to be bound. */
  readonly declaredInputs?: readonly Source[];
  readonly declaresThreshold?: boolean;
  readonly defaultTtlMs?: number;
  /** `null` passes to the next policy. */
  evaluate(affidavit: Affidavit, ctx: TurnContext, facts: FilingFacts): Awaitable<Verdict | null>;
}

export interface RiskScorer {
  score(affidavit: Affidavit, ctx: TurnContext): Awaitable<number>;
}

/** What is known of an act on an entry beyond the entry itself. */
export interface ActFacts {
  readonly act: 'approve' | 'reject' | 'mark-executed' | 'resubmit';
  readonly attachment: Json;
  readonly labels: Labels;
}

export interface AuthorizationPort {
  /** Only `true` admits; a throw is a no. Throw a `Refusal` to tell the caller why. */
  mayDecide(principal: Principal, entry: DocketEntry, facts: ActFacts): Awaitable<boolean>;
}

export interface CheckedAmendments {
  /** What to record instead, such as the same values in their stored form. */
  readonly amendments?: Amendments;
  /** Replaces the entry's `onceKeys`. */
  readonly onceKeys?: readonly string[];
}

/** Throws, usually `new Refusal('amendment-invalid', why)`, to refuse a reviewer's corrections. */
export type AmendmentValidator = (
  amendments: Amendments,
  entry: DocketEntry,
  facts: ActFacts,
) => Awaitable<CheckedAmendments | undefined>;

export interface Recipient {
  readonly tenantId: string;
  readonly conversationId: string;
  readonly channel: string;
}

/** Sends to an entry's conversation, after the write. A failure is reported, and undoes nothing. */
export interface DeliveryPort {
  card?(card: EvidenceCard, to: Recipient): Awaitable<void>;
  notification?(notification: Notification, to: Recipient): Awaitable<void>;
}
