import type { JsonObject } from '../common/json.js';

/** What the Docket records by itself, in the transaction that changes the entry. */
export const ENTRY_EVENT_KINDS = ['proposal', 'decision', 'expiry', 'execution'] as const;
export type EntryEventKind = (typeof ENTRY_EVENT_KINDS)[number];

export const AUDIT_KINDS = ['read', 'refusal', ...ENTRY_EVENT_KINDS, 'token', 'purge', 'retention'] as const;
export type AuditKind = (typeof AUDIT_KINDS)[number];

export interface AuditEvent {
  readonly at: string;
  readonly kind: AuditKind;
  /** Null on a record about the log or the Docket as a whole. */
  readonly tenant: string | null;
  readonly principal: string | null;
  readonly contractDigest: string | null;
  readonly entryId: string | null;
  readonly detail: JsonObject;
}

export interface AuditRecord extends AuditEvent {
  /** The place in the chain, from 1, with no gaps. */
  readonly seq: number;
  readonly hash: string;
}

/** What a tenant's purge leaves of a record. `erasedBy` is the `purge` record that lists it. */
export interface ErasedRecord {
  readonly seq: number;
  readonly hash: string;
  readonly digest: string;
  readonly erasedBy: number;
}

/** A read, or a refused call of any tool. `detail` holds the tool, the SQL and codes: never a row. */
export interface CallEvent {
  readonly kind: 'read' | 'refusal';
  readonly tenant: string;
  readonly principal: string | null;
  readonly contractDigest: string | null;
  readonly detail: JsonObject;
}

export interface RecordFilter {
  readonly kinds?: readonly AuditKind[] | undefined;
  readonly principal?: string | undefined;
  /** The first is included, and the second is not. */
  readonly from?: Date | undefined;
  readonly until?: Date | undefined;
}

export interface AuditQuery extends RecordFilter {
  readonly tenant: string;
  /** These three in any letter case. A table may lack its schema, and a rule may be a finding's code. */
  readonly tool?: string | undefined;
  readonly table?: string | undefined;
  readonly rule?: string | undefined;
  readonly limit: number;
  /** The `next` of the page before. */
  readonly before?: number | undefined;
}

export interface AuditPage {
  readonly items: readonly AuditRecord[];
  readonly next: number | null;
}

export interface ChainPoint {
  readonly seq: number;
  readonly hash: string;
}

export interface AuditFault {
  readonly code: 'altered' | 'missing' | 'head-not-found';
  /** The first record that is altered or missing. */
  readonly seq: number | null;
  readonly message: string;
}

export interface Verification {
  readonly ok: boolean;
  readonly fault: AuditFault | null;
  /** The last record found sound. Keep its hash elsewhere, to check against later. */
  readonly head: ChainPoint;
  readonly checked: number;
  /** How many of the checked records a tenant's purge has emptied. */
  readonly erased: number;
  /** Retention has removed the records up to this one. */
  readonly removedThrough: number;
}

export interface AuditLog {
  /**
   * Buffers the event, to be stored a moment later. Await it: when the buffer is full or the last batch failed
   * it waits, and rejects if the log cannot be written, so that nothing is served unrecorded.
   */
  record(event: CallEvent): Promise<void>;
  /** How many events are buffered, and would be lost if the process ended now. */
  readonly unstored: number;
  /** Stores what is buffered, and chains every write event that is waiting. */
  flush(): Promise<void>;
  /** One tenant's records, newest first. */
  list(query: AuditQuery): Promise<AuditPage>;
  /** The chain in order, or one tenant's part of it. An erased record passes no filter. */
  export(tenant?: string, filter?: RecordFilter): AsyncIterable<AuditRecord | ErasedRecord>;
  /** `head` is the hash of any earlier head: the chain must still pass through it. */
  verify(options?: { readonly head?: string | undefined }): Promise<Verification>;
  /** Removes the records from before `olderThan`, and returns how many. It throws rather than remove a fault. */
  trim(olderThan: Date, signal?: AbortSignal): Promise<number>;
}
