import type { Plan, ReadResult } from '../engines/engine.js';
import type { EngineFault } from '../engines/engine-error.js';
import type { Caps } from '../engines/limits.js';
import type { CheckedQuery, Findings } from '../guard/verdict.js';
import type { Caller } from '../policy/caller.js';
import type { TableName } from '../sql/catalog.js';
import type { Query } from '../sql/syntax/tree.js';

/** The call that a query serves, for the audit log. */
export interface ReadOrigin {
  readonly tool: string;
  readonly schema?: string | undefined;
  readonly table?: string | undefined;
  /** The arguments from which the gateway wrote the query, as JSON. */
  readonly request?: string | undefined;
}

export interface ReadRequest {
  /** An agent's text, or a tree that the gateway built. */
  readonly sql: string | Query;
  readonly caller: Caller;
  readonly origin?: ReadOrigin | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Lowers the reader's own cap for this call. */
  readonly maxRows?: number;
  /** In place of the reader's own caps, for rows that no agent is sent. */
  readonly caps?: Caps | undefined;
}

/** `blocked` is governance refusing; `error` is the database failing. Either has `tables` if the query ran. */
export type ReadOutcome = Findings &
  (
    | {
        readonly kind: 'rows';
        readonly query: CheckedQuery;
        readonly result: ReadResult;
        readonly plan: Plan | null;
      }
    | {
        readonly kind: 'blocked';
        readonly stage: 'guard' | 'plan' | 'result';
        readonly tables?: readonly TableName[];
      }
    /** The message is already scrubbed for this caller. */
    | {
        readonly kind: 'error';
        readonly fault: EngineFault;
        readonly message: string;
        readonly tables?: readonly TableName[];
      }
  );

/** What the guard, and then the engine's planner, say of a query. Nothing is run. */
export interface Inspection extends Findings {
  /** Set when nothing blocks the query. */
  readonly query: CheckedQuery | null;
  readonly engineChecked: boolean;
  /** Why the engine would not plan it, scrubbed for this caller. */
  readonly engineError: string | null;
  /** Null too for a caller with row rules, who sees no estimates. */
  readonly plan: Plan | null;
}
