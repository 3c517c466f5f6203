import type { Json } from '../common/json.js';
import type { Chain } from './provenance.js';

export const FIELD_KINDS = ['text', 'number', 'date', 'enum'] as const;

/** A hint for rendering. A value of any kind is any JSON. */
export type FieldKind = (typeof FIELD_KINDS)[number];

/** What a write touches, without its values. */
export type Operation = { readonly entityType: string; readonly fields: readonly string[] } & (
  | { readonly kind: 'create'; readonly entityId: null }
  | { readonly kind: 'update'; readonly entityId: string }
);

export interface SchemaField {
  readonly name: string;
  readonly kind: FieldKind;
  readonly description?: string | null;
  readonly required?: boolean;
  readonly allowedValues?: readonly Json[] | null;
  readonly pattern?: string | null;
}

export interface FieldSchema {
  readonly entityType: string;
  readonly fields: readonly SchemaField[];
}

export interface Field {
  readonly name: string;
  readonly kind: FieldKind;
  readonly value: Json;
  readonly previousValue: Json;
  readonly provenance: Chain;
  readonly isMandatory: boolean;
}

export interface Confidence {
  /** The least confidence of any field, with `Empty` as 0. */
  readonly aggregateConfidence: number;
  /** The least confidence of the fields that are not `Empty`. */
  readonly populatedConfidence: number | null;
  readonly emptyFieldCount: number;
}

/** A proposed write, with the evidence for each value. */
export interface Affidavit extends Confidence {
  readonly protocolVersion: string;
  readonly operationType: Operation['kind'];
  readonly entityType: string;
  readonly entityId: string | null;
  readonly fields: readonly Field[];
  readonly conversationTurn: number | null;
  readonly createdAt: string;
}

export const isEmpty = (field: Field): boolean => field.provenance.current.source === 'Empty';

export function confidenceOf(fields: readonly Field[]): Confidence {
  const populated = fields
    .filter((field) => !isEmpty(field))
    .map((field) => field.provenance.current.confidence);
  const populatedConfidence = populated.length === 0 ? null : Math.min(...populated);
  const emptyFieldCount = fields.length - populated.length;
  return {
    aggregateConfidence: emptyFieldCount > 0 ? 0 : (populatedConfidence ?? 0),
    populatedConfidence,
    emptyFieldCount,
  };
}

export function operationOf({ entityType, entityId, fields }: Affidavit): Operation {
  const names = fields.map((field) => field.name);
  return entityId === null
    ? { kind: 'create', entityType, entityId, fields: names }
    : { kind: 'update', entityType, entityId, fields: names };
}

/** Why the fields swear to nothing, or `null` if they have substance. */
export function hollowness(fields: readonly Field[]): string | null {
  const unsworn = fields.find((field) => isEmpty(field) && isValue(field.value));
  if (unsworn) return `field "${unsworn.name}" carries a value with Empty provenance`;
  return fields.every(isEmpty) ? 'no proposed field carries provenance other than Empty' : null;
}

function isValue(value: Json): boolean {
  return typeof value === 'string' ? value.trim() !== '' : value !== null;
}

/** A reviewer's `null` means "do not write it". A resubmission keeps such a field on the record. */
export const isCleared = ({ value, provenance }: Field): boolean =>
  value === null && provenance.current.binding?.kind === 'reviewer-act';
