import type { Clock } from '../common/clock.js';
import type { Json } from '../common/json.js';
import type { AnnexPart, Docket, Filter, Scope, WideScope } from '../docket/docket.js';
import type { Tombstone } from '../docket/row.js';
import type { Caller, TurnContext } from '../protocol/context.js';
import type { DocketEntry, ExecutionOutcome, UncoveredCategory } from '../protocol/entry.js';
import type { GatedTool, HostTool } from './host-tools/host-tool.js';
import type {
  AmendmentValidator,
  AuthorizationPort,
  DeliveryPort,
  InferencePort,
  Interceptor,
  Policy,
  ProjectionPort,
  RiskScorer,
} from './ports.js';
import type {
  Decision,
  EntryView,
  Filed,
  FilingOptions,
  ListRequest,
  Page,
  PageRequest,
  Proposal,
} from './requests.js';
import type { Sweeper, SweeperOptions } from './sweeper-types.js';
import type { TelemetrySink } from './telemetry/keys.js';

export interface GateOptions {
  readonly docket: Docket;
  readonly clock?: Clock | undefined;
  /** How long an entry waits for a decision unless a policy says otherwise. 30 minutes by default. */
  readonly defaultTtlMs?: number | undefined;
  /** Without it every decision is denied, and no write tool can be wrapped. */
  readonly authorization?: AuthorizationPort | undefined;
  readonly validateAmendments?: AmendmentValidator | undefined;
  readonly interceptors?: readonly Interceptor[] | undefined;
  readonly inference?: InferencePort | undefined;
  /** Several are asked in order, until one answers. */
  readonly projection?: ProjectionPort | readonly ProjectionPort[] | undefined;
  readonly policies?: readonly Policy[] | undefined;
  readonly riskScorer?: RiskScorer | undefined;
  readonly delivery?: DeliveryPort | undefined;
  /** Is given each event, as OpenTelemetry is. */
  readonly telemetry?: TelemetrySink | undefined;
  /** `false` for a host with no reconnecting clients: `rehydrate` is then refused. */
  readonly sessions?: boolean | undefined;
}

/**
 * Files writes for review, and records what becomes of them. It never writes anything itself.
 * A method throws a `Refusal`, a `CallerError`, or the Docket's own error.
 */
export interface Gate {
  /** Puts the gate in front of a tool, for one turn. A write tool's own `execute` is never called. */
  wrap<Args>(tool: HostTool<Args>, ctx: TurnContext): GatedTool<Args>;
  /** Makes the checks of `wrap` with no turn, for use at start-up. */
  checkTool<Args>(tool: HostTool<Args>): void;
  /** Admits a write tool that the gate cannot stand in front of. Its proposals are filed blocked. */
  declareUncovered(tool: string | { readonly name: string }, category: UncoveredCategory): void;
  /** Replays if the id exists. If retention has removed it, refuses `entry-retired` with the tombstone as details. */
  file(proposal: Proposal, ctx: TurnContext): Promise<Filed>;
  get(entryId: string, ctx: Pick<Caller, 'tenantId'>): Promise<DocketEntry | null>;
  /** Like `get`, with the card and the attachment, or what retention left. See `isTombstone`. */
  find(entryId: string, ctx: Pick<Caller, 'tenantId'>): Promise<EntryView | Tombstone | null>;
  /** A multi-party entry stays pending until enough people have approved. */
  decide(entryId: string, decision: Decision, ctx: Caller): Promise<DocketEntry>;
  /** Does not ask `mayDecide`: the host chooses who may call it. */
  withdraw(entryId: string, withdrawal: { readonly reason: string }, ctx: Caller): Promise<DocketEntry>;
  /**
   * Files an expired entry again, with its late corrections. Unless `options` replace them it keeps its
   * attachment, labels and once-keys, and its approvers if no policy speaks.
   */
  resubmit(entryId: string, ctx: TurnContext, options?: FilingOptions): Promise<Filed>;
  /** `result` is the executor's own data, which is kept beside the entry. */
  markExecuted(
    entryId: string,
    outcome: ExecutionOutcome,
    detail: string | null,
    ctx: Caller,
    result?: Json,
    annex?: string,
  ): Promise<DocketEntry>;
  /** The text that a filing or an execution stored apart from its entry. */
  annex(entryId: string, part: AnnexPart, ctx: Pick<Caller, 'tenantId'>): Promise<string | null>;
  /** In filing order, or the reverse. */
  list(filter: Filter, page: ListRequest): Promise<Page>;
  count(filter: Filter): Promise<number>;
  /** For a client that reconnects: pending entries, then unexecuted ones. Their cards are delivered again. */
  rehydrate(scope: Scope, page: PageRequest): Promise<Page>;
  /** Streams in filing order, a page at a time. */
  export(filter: Filter): AsyncIterable<EntryView>;
  /** Stores the expiry of at most `limit` due entries, and returns their ids. */
  expireDue(
    scope: WideScope,
    limit: number,
  ): Promise<{ readonly expired: readonly string[]; readonly more: boolean }>;
  /** Replaces at most `limit` settled entries with tombstones. It never removes an unexecuted one. */
  retention(
    rule: { readonly olderThan: Date },
    scope: WideScope,
    limit: number,
  ): Promise<{ readonly removed: number; readonly more: boolean }>;
  /** Deletes all that the Docket holds of a tenant. Returns the number of entries. */
  purge(tenantId: string): Promise<number>;
  /** The gate owns no timer: call the sweeper's `start`, or its `sweep` on your own schedule. */
  sweeper(options?: SweeperOptions): Sweeper;
}
