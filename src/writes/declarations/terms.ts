// The parts of a declaration that decide what a write does, and who may propose and approve it. They are
// plain JSON, which a gateway leaves in the Docket so that a reviewer needs no contract to be told of an edit.
import type { Json } from '../../common/json.js';
import type { Attribute } from '../../contract/access-section.js';
import type { Contract, PrincipalScope } from '../../contract/contract.js';
import type { Review, WriteOperation } from '../../contract/declared-write.js';
import { durationMs } from '../../contract/duration.js';
import { fullName, type TableName } from '../../sql/catalog.js';
import type { FieldRule, ReviewTerms } from '../attachment.js';
import type { ColumnSpec } from '../values/column-spec.js';
import type { BoundStep, BoundWrite } from './bound-write.js';

export interface FieldTerms {
  readonly stored: string;
  readonly required: boolean;
  readonly currency: string | null;
  readonly requiresEvidence: boolean;
  /** Lower-cased. Null stands for the default. */
  readonly evidenceFrom: readonly string[] | null;
  /** As `sourceId` gives it. */
  readonly source: string | null;
  readonly rule: FieldRule;
}

export interface StepTerms {
  readonly name: string | null;
  readonly table: TableName;
  readonly operation: WriteOperation;
  readonly key: readonly string[];
  readonly fields: readonly FieldTerms[];
  readonly cascade: boolean;
  readonly mayLeave: boolean;
  readonly maxRows: number;
  readonly onlyIf: string | null;
  readonly optional: boolean;
}

export interface WriteTerms {
  readonly name: string;
  readonly steps: readonly StepTerms[];
  readonly scope: PrincipalScope;
  readonly attributes: Readonly<Record<string, Pick<Attribute, 'type' | 'list'>>>;
  readonly review: ReviewTerms;
}

export function sourceId(table: TableName, column: ColumnSpec, match: readonly ColumnSpec[]): string {
  const pairs = match.map(({ stored, name }) => [stored, name.toLowerCase()]).sort();
  return JSON.stringify([fullName(table), column.stored, pairs]);
}

export const reviewTermsOf = ({ reviewers, roles, approvals, expires_in: wait }: Review): ReviewTerms => ({
  reviewers,
  ...(roles && { roles }),
  approvals,
  expiresInMs: wait === null ? null : durationMs(wait),
});

function stepTerms({ declaration, table, key, fields }: BoundStep): StepTerms {
  return {
    name: declaration.name,
    table: { schema: table.schema, name: table.name },
    operation: declaration.operation,
    key: key.map(({ stored }) => stored),
    fields: fields.map(({ column, required, require_evidence: requiresEvidence, source, rule }) => ({
      stored: column.stored,
      required,
      currency: column.currency,
      requiresEvidence,
      evidenceFrom: declaration.fields[column.name]?.evidence_from?.map((name) => name.toLowerCase()) ?? null,
      source: source && sourceId(source.table, source.column, source.match),
      rule,
    })),
    cascade: declaration.cascade,
    mayLeave: declaration.may_leave,
    maxRows: declaration.max_rows,
    onlyIf: declaration.only_if,
    optional: declaration.optional,
  };
}

export function termsOf({ declaration, steps }: BoundWrite, { callers }: Contract): WriteTerms {
  const { allowed_principals, allowed_roles, blocked_principals } = declaration;
  return {
    name: declaration.name,
    steps: steps.map(stepTerms),
    scope: { allowed_principals, blocked_principals, ...(allowed_roles && { allowed_roles }) },
    attributes: callers?.attributes ?? {},
    review: reviewTermsOf(declaration.review),
  };
}

const TERMS_VERSION = 2;

export const storeTerms = (writes: readonly WriteTerms[]): Json =>
  ({ version: TERMS_VERSION, writes }) as unknown as Json;

/** Null if no gateway has left any that this release can read. The executor still judges the entry. */
export function readTerms(stored: Json): readonly WriteTerms[] | null {
  const { version, writes } = Object(stored);
  return version === TERMS_VERSION ? writes : null;
}
