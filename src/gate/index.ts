export type { Clock } from '../common/clock.js';
export type { Json, JsonObject } from '../common/json.js';
export type {
  Batch,
  Claims,
  Docket,
  FileOutcome,
  Filter,
  Scope,
  Slice,
  WideScope,
} from '../docket/docket.js';
export { MemoryDocket } from '../docket/memory-docket.js';
export { type DocketRow, type NewRow, type Tombstone, tombstoneOf } from '../docket/row.js';
export { applyChange, type Change, checkNewRow } from '../docket/row-rules.js';
export type { Search } from '../docket/search/search.js';
export type { Affidavit, FieldSchema, Operation } from '../protocol/affidavit.js';
export { canonicalHash, deriveId } from '../protocol/canonical.js';
export type { EvidenceCard } from '../protocol/card.js';
export type { Caller, Principal, TurnContext } from '../protocol/context.js';
export {
  acceptedState,
  type DocketEntry,
  type ExecutionOutcome,
  type MultiParty,
  type UncoveredCategory,
} from '../protocol/entry.js';
export { type Money, parseMoney } from '../protocol/money.js';
export type { Notification } from '../protocol/notification.js';
export { type Chain, chainOf, type Tag } from '../protocol/provenance.js';
export { CallerError, Refusal, type RefusalCode } from '../protocol/refusal.js';
export { createGate } from './create-gate.js';
export type { Gate, GateOptions } from './gate.js';
export { type CallContext, callGated, type FiledForReview, modelOutputOf } from './host-tools/adapter.js';
export type { GatedTool, HostTool, ToolResult } from './host-tools/host-tool.js';
export { LIMITS } from './input/limits.js';
export type {
  ActFacts,
  AmendmentValidator,
  AuthorizationPort,
  CheckedAmendments,
  DeliveryPort,
  FilingFacts,
  InferencePort,
  InferenceReport,
  Intercepted,
  Interceptor,
  Policy,
  ProjectionPort,
  Recipient,
  RiskScorer,
  Verdict,
} from './ports.js';
export type {
  Decision,
  EntryView,
  Filed,
  FilingOptions,
  ListRequest,
  Page,
  PageRequest,
  PreparedField,
  Proposal,
} from './requests.js';
export type { Sweeper, SweeperOptions } from './sweeper-types.js';
export { TELEMETRY_KEYS, type TelemetryEvent, type TelemetrySink } from './telemetry/keys.js';
export { observePending } from './telemetry/pending-gauge.js';
