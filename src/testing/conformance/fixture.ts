import type { Json, JsonObject } from '../../common/json.js';
import type { Scope } from '../../docket/docket.js';
import type { InferenceReport, Intercepted, Policy, Verdict } from '../../gate/ports.js';
import type { PageRequest, PreparedField } from '../../gate/requests.js';
import type { Affidavit, Operation, SchemaField } from '../../protocol/affidavit.js';
import type { ReviewerAct } from '../../protocol/amendments.js';
import type { Principal } from '../../protocol/context.js';
import type { Amendments, ExecutionOutcome, UncoveredCategory } from '../../protocol/entry.js';
import type { Tag } from '../../protocol/provenance.js';

// These types describe a document that has passed the suite's own JSON Schema.

export interface GivenGate {
  readonly defaultTtlMs: number;
  readonly authorization: { readonly allow: readonly string[]; readonly throws?: boolean };
  readonly inference?: Record<string, InferenceReport> | null;
  readonly entities?: Record<string, JsonObject>;
  readonly interceptors?: readonly { readonly fields: Record<string, Intercepted> }[];
  readonly policies?: readonly (Omit<Policy, 'evaluate' | 'defaultTtlMs'> & {
    readonly defaultTtlMs?: number | null;
    readonly verdict: Verdict | null;
  })[];
  readonly riskScorer?: number | null;
  readonly uncovered?: readonly { readonly tool: string; readonly category: UncoveredCategory }[];
  readonly sessions?: boolean;
}

export interface GivenContext {
  readonly tenantId: string;
  readonly conversationId: string;
  readonly channel: string;
  readonly principal?: Principal | null;
  readonly utterance?: string;
  readonly messageId?: string;
}

export interface GivenTool {
  readonly name: string;
  readonly entityType: string;
  readonly entityId?: string | null;
  readonly writeCapable?: boolean;
  readonly executedBy?: 'host' | 'provider';
  readonly hostedMcp?: boolean;
  readonly omitExecute?: boolean;
  readonly operationLabel?: string;
  readonly fields: readonly SchemaField[];
}

export interface GivenDefinition extends GivenTool {
  readonly description?: string;
  readonly sdkKind?: 'function' | 'dynamic' | 'provider';
  readonly readResult?: Json;
}

export interface AdapterBuildStep {
  readonly kind: 'adapter-build';
  readonly definitions: readonly GivenDefinition[];
  readonly declared?: GivenGate['uncovered'];
}

export interface AdapterCallStep {
  readonly kind: 'adapter-call';
  readonly tool: string;
  readonly args: JsonObject;
  readonly context: 'turn' | GivenContext | null | { readonly malformed: Json };
  readonly gate?: 'present' | 'absent';
  readonly messages?: readonly { readonly approved: boolean }[];
}

export interface FileStep {
  readonly kind: 'file';
  readonly toolName: string;
  readonly operation: Operation;
  readonly schema?: readonly SchemaField[] | null;
  readonly preparedFields?:
    | readonly (Omit<PreparedField, 'provenance'> & {
        readonly provenance?: (Pick<Tag, 'source' | 'confidence'> & Partial<Tag>) | null;
      })[]
    | null;
  readonly args?: Json;
  readonly operationLabel?: string | null;
}

export type Step = Partial<Pick<GivenContext, 'tenantId' | 'conversationId' | 'principal'>> & {
  readonly at?: string;
  readonly as?: string;
  readonly entry?: string;
  readonly refusal?: string | null;
} & (
    | FileStep
    | AdapterBuildStep
    | AdapterCallStep
    | { readonly kind: 'wrap-execute'; readonly tool: GivenTool; readonly args: JsonObject }
    | {
        readonly kind: 'decide';
        readonly decision: {
          readonly kind: 'approve' | 'reject';
          readonly amendments?: Amendments | null;
          readonly reason?: string | null;
        };
      }
    | { readonly kind: 'resubmit' | 'get' }
    | { readonly kind: 'markExecuted'; readonly outcome: ExecutionOutcome; readonly detail?: string | null }
    | { readonly kind: 'expireDue'; readonly limit: number; readonly scope?: Partial<Scope> }
    | { readonly kind: 'rehydrate'; readonly page: PageRequest; readonly scope?: Partial<Scope> }
  );

export interface Expectation {
  readonly error?: { readonly code: string; readonly messageContains?: string } | null;
  readonly telemetry?: readonly string[] | null;
  readonly telemetryAbsent?: readonly string[] | null;
  readonly [clause: string]: unknown;
}

export interface Fixture {
  readonly given: {
    readonly clock: string;
    readonly gate: GivenGate;
    readonly ctx: GivenContext;
    readonly prior?: readonly Step[];
    readonly step: Step;
  };
  readonly expect: Expectation;
}

export interface Vector {
  readonly input: Affidavit;
  readonly amendments: Amendments | null;
  readonly reviewerAct: ReviewerAct | null;
  readonly amendedInput?: Affidavit;
  readonly expectedBytesUtf8: string;
  readonly expectedSha256: string;
}
