const TOOL = 'gen_ai.tool.name';
const CONVERSATION = 'gen_ai.conversation.id';
const POLICY = ['policy.id', 'policy.version'] as const;

/** The protocol's event keys and their attributes. A key is never renamed or removed. */
export const TELEMETRY_KEYS = {
  'affidavit.filed': [
    TOOL,
    CONVERSATION,
    'entry.id',
    'docket.requirement',
    'docket.status',
    'affidavit.field_count',
    'created',
  ],
  'affidavit.refused.substance': [TOOL, CONVERSATION, 'affidavit.field_count', 'reason'],
  'coverage.refused': [TOOL, 'coverage.category', 'phase'],
  'docket.transition': [
    'entry.id',
    CONVERSATION,
    'from',
    'to',
    'execution',
    'decision.kind',
    'attestation.kind',
    'amended',
  ],
  'docket.expired': ['entry.id'],
  'decision.unauthorized': ['entry.id', CONVERSATION, 'reason', 'principal.kind', 'path'],
  'standing-order.fired': [...POLICY, 'entry.id', 'risk.score'],
  'standing-order.blocked': [
    ...POLICY,
    'blocked.reason',
    'reason',
    'provenance.field',
    'provenance.source',
    'affidavit.empty_mandatory_fields',
    'risk.score',
    'risk.threshold',
  ],
  'policy.invalid': [...POLICY, 'option', 'reason'],
} as const;

/** The version of the protocol's registry that `TELEMETRY_KEYS` holds. */
export const TELEMETRY_REGISTRY_VERSION = '0.1.0-alpha.0';

/** Events outside the protocol's registry. */
interface OwnEvents {
  'countersign.tool.failed': typeof TOOL | 'error.type';
  'countersign.filing.failed': typeof TOOL | 'error.type';
  'countersign.delivery.failed': 'entry.id' | 'error.type';
  'countersign.sweep.failed': 'phase' | 'error.type';
}

type Events = OwnEvents & { [Key in keyof typeof TELEMETRY_KEYS]: (typeof TELEMETRY_KEYS)[Key][number] };

type AttributeValue = string | number | boolean;

export type TelemetryKey = keyof Events;

/** An attribute that is `null` or `undefined` is left out. */
export type AttributesOf<Key extends TelemetryKey> = {
  readonly [Name in Events[Key]]?: AttributeValue | null | undefined;
};

/** Attributes hold the names of fields, never a value or a principal's id. */
export interface TelemetryEvent {
  readonly key: TelemetryKey;
  readonly at: string;
  readonly attributes: Readonly<Record<string, AttributeValue>>;
}

export type TelemetrySink = (event: TelemetryEvent) => void;
