import type { Json, JsonObject } from '../common/json.js';
import type { Labels, Links } from '../docket/row.js';
import type { Search } from '../docket/search/search.js';
import type { FieldKind, FieldSchema, Operation } from '../protocol/affidavit.js';
import type { EvidenceCard } from '../protocol/card.js';
import type { Amendments, DocketEntry } from '../protocol/entry.js';
import type { Chain } from '../protocol/provenance.js';
import type { Policy } from './ports.js';

/** A field whose evidence the host has already gathered. */
export interface PreparedField {
  readonly name: string;
  readonly kind?: FieldKind;
  readonly value: Json;
  readonly provenance?: Chain | null;
  readonly isMandatory?: boolean;
}

/** What a filing or a resubmission may carry beyond the write itself. */
export interface FilingOptions {
  readonly schema?: FieldSchema | undefined;
  /** The host's own verb for the write, shown on the card. */
  readonly operationLabel?: string | undefined;
  /** Shown on the card, after the gate's own. */
  readonly warnings?: readonly string[] | undefined;
  /** Used in place of the gate's projection. */
  readonly previousValues?: JsonObject | undefined;
  /** Asked after the gate's own. */
  readonly policies?: readonly Policy[] | undefined;
  /** Stored in the same write as the entry, and handed to the ports. It is on no card. */
  readonly attachment?: Json | undefined;
  /** Text that is stored in the same write too, and is read only by `annex`. The Docket must have that method. */
  readonly annex?: string | undefined;
  readonly labels?: Partial<Labels> | undefined;
  /** Held for good once the entry is approved, by anyone; an order that claims one then asks a person. */
  readonly onceKeys?: readonly string[] | undefined;
  /** Refuses `too-many-pending` if `labels.proposer` already has this many pending for this tool. Entries with no proposer count together. */
  readonly maxPending?: number | undefined;
}

export interface Proposal extends FilingOptions {
  readonly toolName: string;
  readonly operation: Operation;
  /** The model's arguments. They feed the entry's id, and are never evidence. */
  readonly args?: Json | undefined;
  /** With these, interceptors and inference are skipped. */
  readonly fields?: readonly PreparedField[] | undefined;
  /** A lower-case UUID, in place of the derived one. See `deriveId`. */
  readonly entryId?: string | undefined;
  /** The executed entry that this write reverses. The two are linked, and a person is always asked. */
  readonly undoes?: string | undefined;
  /** The failed or withdrawn entry that this one takes the place of. The two are linked as a resubmission's are. */
  readonly replaces?: string | undefined;
  readonly compositeRef?: string | undefined;
  readonly conversationTurn?: number | undefined;
  readonly createdAt?: string | undefined;
}

export type Decision = {
  /** The `canonicalHash` of the entry that the reviewer saw. Another is refused `decision-hash-mismatch`. */
  readonly hash?: string | undefined;
} & (
  | {
      readonly kind: 'approve';
      readonly amendments?: Amendments | undefined;
      readonly reason?: string | undefined;
    }
  | { readonly kind: 'reject'; readonly reason: string }
);

/** An entry as it reads now, with all that is kept beside it. */
export interface EntryView {
  readonly entry: DocketEntry;
  readonly card: EvidenceCard;
  readonly attachment: Json;
  /** What the executor gave `markExecuted`, if anything. */
  readonly result?: Json;
  readonly labels: Labels;
  readonly links: Links;
}

export interface Filed extends EntryView {
  /** `false` on a replay, which returns the stored entry whatever became of it. */
  readonly created: boolean;
}

export interface PageRequest {
  readonly limit: number;
  /** From the previous page of the same list. */
  readonly cursor?: string | null | undefined;
}

export interface ListRequest extends PageRequest {
  readonly newestFirst?: boolean | undefined;
  /** Within one tenant. */
  readonly search?: Search | undefined;
}

export interface Page {
  readonly items: readonly EntryView[];
  /** `null` on the last page. */
  readonly cursor: string | null;
  readonly more: boolean;
}
