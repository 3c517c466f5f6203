import type { AuditLog, EntryEventKind } from '../audit/audit-log.js';
import type { Docket } from '../docket/docket.js';
import type { NewRow } from '../docket/row.js';
import type { SignIns, Tokens } from '../identity/identity.js';
import type { BudgetStore } from '../reads/budget-store.js';
import type { Conversation } from './conversations/conversation.js';
import type { ConversationPlace } from './conversations/sql-conversation.js';
import type { Declarations } from './declarations.js';
import type { Inboxes } from './inboxes.js';
import type { KeptContracts } from './kept-contracts.js';
import type { Outbox } from './outbox.js';

/** Says that an entry changed. Read the entry for the rest. */
export interface EntryChange {
  readonly kind: EntryEventKind;
  readonly tenantId: string;
  readonly entryId: string;
  /** As the change left it. A `decision` that leaves it `pending` is one approval of several. */
  readonly status: string;
  readonly execution: string | null;
}

/** The open entries of every tenant and contract. A time is 0 where there are none. */
export interface Backlog {
  readonly waiting: number;
  readonly longestWaitMs: number;
  /** Approved, and not yet run. */
  readonly unexecuted: number;
  readonly longestLagMs: number;
}

/** Everything that Countersign keeps, in one database. */
export interface Storage {
  readonly docket: Docket;
  readonly declarations: Declarations;
  readonly contracts: KeptContracts;
  conversation<Entry>(place: ConversationPlace<Entry>): Conversation<Entry>;
  readonly tokens: Tokens;
  readonly signIns: SignIns;
  readonly inboxes: Inboxes;
  readonly audit: AuditLog;
  readonly budgets: BudgetStore;
  /** The durable queue of notices for the receiver called `name`. The first call starts it. */
  outbox(name: string): Promise<Outbox>;
  /** Opens every receiver that is paused or dropped, and gives how many there were. */
  resumeOutboxes(): Promise<number>;
  /**
   * Calls `listener` for each change to an entry: at once for this process's, and a moment later for any
   * other's, those made while the connection was down included. Resolves, once it is listening, to a
   * function that stops it. `row` is given where this process has just stored it.
   */
  subscribe(listener: (change: EntryChange, row?: NewRow) => void): Promise<() => void>;
  backlog(now: Date): Promise<Backlog>;
  /** Indexes the entries that have changed, so that the next search need not. */
  indexEntries(signal?: AbortSignal): Promise<void>;
  /** Whether the database answers now, and takes audit records. It never throws. */
  healthy(): Promise<boolean>;
  /** Stores what the audit log has buffered, then lets go of the database. */
  close(): Promise<void>;
}
