// The JSON that the HTTP API shares with the inbox. Types only.
import type { AuditRecord } from '../audit/audit-log.js';
import type { Enforcement, WriteOperation } from '../contract/contract.js';
import type { Role, SessionEnd } from '../identity/identity.js';
import type { EntryChange } from '../stores/storage.js';
import type { ReviewView } from '../writes/review/review-view.js';

export type * from '../audit/summary/summary.js';
export type { Now, OtherEntry } from '../writes/review/now.js';
export type { DecisionView, FieldView, OutcomeView } from '../writes/review/review-view.js';

/** The body of every answer with a status of 400 or more. */
export interface ErrorBody {
  readonly error: { readonly code: string; readonly message: string; readonly details?: object };
}

/** In the `details` of a 401, as `session`, where the request's cookie names a session that is over. */
export type { SessionEnd };

/** `GET /api/session`. */
export interface WhoAmI {
  readonly name: string;
  readonly role: Role;
  /** Those that a contract can name. */
  readonly roles: readonly string[];
  readonly tenant: string;
  readonly expiresAt: string | null;
  /** The server's clock, by which deadlines are judged. */
  readonly now: string;
}

/** `POST /api/session`: the code from a one-time link, or a reviewer's token or JWT. */
export type SignInRequest = { readonly code: string } | { readonly token: string } | IssuerAnswer;

export interface IssuerAnswer {
  /** The query with which the issuer sent the browser back to `/sign-in`. */
  readonly answer: string;
  readonly verifier: string;
}

export interface SignInWays {
  readonly issuer: string | null;
  /** To which the issuer sends a browser back. */
  readonly origin: string;
}

export interface SignInStart {
  /** At the issuer. */
  readonly url: string;
  readonly verifier: string;
}

export interface SignedIn extends WhoAmI {
  /** Given once. Send it as `X-CSRF-Token` with each POST that relies on the cookie. */
  readonly csrfToken: string;
}

/** `GET /api/entries/:id`, and the answer to each act on an entry. */
export type Entry = ReviewView;

export interface Page<Item> {
  readonly items: readonly Item[];
  /** Asks for the next page. Null on the last. */
  readonly cursor: string | null;
}

export type EntryPage = Page<Entry>;

/** `GET /api/counts`, which takes `write` and `proposer`. Its cost grows with the queue, so do not wait for it. */
export interface Counts {
  readonly pending: number;
}

/** The data of each named event of `GET /api/events`. */
export interface LiveEvents {
  /** First on each connection. Changes made while it was down are not replayed, so read afresh. */
  readonly ready: { readonly now: string };
  readonly entry: Omit<EntryChange, 'tenantId'>;
  /** Last, once the credential has expired or been revoked. */
  readonly 'signed-out': Record<string, never>;
}

/** A read's `detail` has `tool`, `rowCount`, and `sql` or `schema` and `table`. A refusal's has `kind` and `code`. */
export type LogRecord = AuditRecord;

/** `GET /api/log`, newest first. */
export type LogPage = Page<LogRecord>;

/** The first of a list that may be long. */
export interface Bounded<Item> {
  readonly items: readonly Item[];
  readonly total: number;
}

/** A sentence or two, and whom or what they are about. */
export interface Term {
  readonly about: string;
  readonly says: string;
}

export interface TableSummary {
  /** `schema.table`. With no database, `schema.*` too. */
  readonly name: string;
  readonly description: string | null;
  /** Not every agent may read all of it: the contract limits its callers, its rows or its columns. */
  readonly restricted: boolean;
  /** What each kind of agent may read of it. Empty with no database. */
  readonly access: readonly Term[];
}

export interface RuleSummary {
  readonly name: string;
  readonly description: string;
  readonly enforcement: Enforcement;
  /** Null for every table. */
  readonly table: string | null;
  /** What it checks, a sentence each. They name no principal and no filter value. */
  readonly checks: readonly string[];
  /** It binds only some callers. */
  readonly restricted: boolean;
  readonly binds: readonly Term[];
}

export interface StepSummary {
  /** Null where the write has no `steps`. */
  readonly name: string | null;
  readonly description: string | null;
  /** What it does, to how many rows, and what cascades. */
  readonly terms: readonly string[];
  /** The SQL that each row must meet. */
  readonly onlyIf: string | null;
  readonly fields: readonly Term[];
}

export interface WriteSummary {
  readonly name: string;
  readonly description: string | null;
  /** These three are the first step's. */
  readonly operation: WriteOperation;
  readonly table: string;
  readonly key: readonly string[];
  readonly fields: readonly {
    readonly name: string;
    readonly required: boolean;
    readonly requiresEvidence: boolean;
    /** The column from which the gateway itself reads the value. */
    readonly source: string | null;
  }[];
  /** Null is any reviewer of the tenant. */
  readonly reviewers: readonly string[] | null;
  /** A reviewer with one of these may decide too. */
  readonly reviewerRoles: readonly string[];
  readonly approvals: number;
  readonly expiresIn: string | null;
  readonly standingOrders: readonly string[];
  readonly steps: readonly StepSummary[];
  /** Whether each kind of agent may propose it. */
  readonly proposers: readonly Term[];
  /** Who approves it, what runs with no person, and when it expires. */
  readonly terms: readonly Term[];
}

export interface MetricSummary {
  readonly name: string;
  readonly description: string;
  readonly sql: string;
  readonly table: string;
  readonly domains: readonly string[];
  readonly tier: readonly string[];
  readonly owner: string | null;
}

/** From the driver to the metric that it affects. */
export interface MetricEdge {
  readonly from: string;
  readonly to: string;
  /** An `identity` is arithmetic; an `influence` is a claim. */
  readonly kind: 'identity' | 'influence';
  /** An identity's operator, or an influence's direction. */
  readonly label: string;
  readonly confidence: string | null;
}

/** `GET /api/contract`. It is 404 `no-contract` from an inbox that was started with a Docket alone. */
export interface ContractSummary {
  readonly name: string;
  readonly version: string;
  readonly digest: string;
  /** Those that `?role=` takes. */
  readonly roles: readonly string[];
  /** False where the database is not at hand, so that nothing is said of what may be read. */
  readonly isCompiled: boolean;
  readonly tables: Bounded<TableSummary>;
  readonly rules: Bounded<RuleSummary>;
  readonly writes: Bounded<WriteSummary>;
  readonly domains: Bounded<{ readonly name: string; readonly summary: string }>;
  readonly metrics: Bounded<MetricSummary>;
  /** With `?metric=NAME`, the edges nearest to that metric. `total` counts all the model's. */
  readonly edges: Bounded<MetricEdge>;
}
