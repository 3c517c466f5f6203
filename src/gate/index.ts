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
export {
  type DocketRow,
  isTombstone,
  type Labels,
  type Links,
  type NewRow,
  type Tombstone,
  tombstoneOf,
} from '../docket/row.js';
export { applyChange, type Change, checkNewRow } from '../docket/row-rules.js';
export type { Search } from '../docket/search/search.js';
export type {
  Affidavit,
  Field,
  FieldKind,
  FieldSchema,
  Operation,
  SchemaField,
} from '../protocol/affidavit.js';
export type { Attestation, Attestor, OutsideGate } from '../protocol/attestation.js';
export { canonicalHash, canonicalJson, deriveId } from '../protocol/canonical.js';
export type { EvidenceCard } from '../protocol/card.js';
export type { Caller, Principal, Turn, TurnContext } from '../protocol/context.js';
export {
  type Amendments,
  type Approval,
  acceptedState,
  type Blocked,
  type DocketEntry,
  type Execution,
  type ExecutionOutcome,
  executionDetailOf,
  type MultiParty,
  type Requirement,
  type Status,
  type UncoveredCategory,
} from '../protocol/entry.js';
export { type Money, parseMoney } from '../protocol/money.js';
export { type DecisionResult, decisionResultOf, type Notification } from '../protocol/notification.js';
export { findInUtterance } from '../protocol/presence.js';
export { type Binding, type Chain, chainOf, type Source, type Tag } from '../protocol/provenance.js';
export { CallerError, Refusal, type RefusalCode } from '../protocol/refusal.js';
export { PROTOCOL_VERSION } from '../protocol/version.js';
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
export type { Sweeper, SweeperOptions, SweepReport } from './sweeper-types.js';
export {
  TELEMETRY_KEYS,
  TELEMETRY_REGISTRY_VERSION,
  type TelemetryEvent,
  type TelemetrySink,
} from './telemetry/keys.js';
export { observePending } from './telemetry/pending-gauge.js';
