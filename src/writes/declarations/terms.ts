// The parts of a declaration that decide what a write does, and who may propose and approve it. They are
// plain JSON, which a gateway leaves in the Docket so that a reviewer needs no contract to be told of an edit.
import type { Json } from '../../common/json.js';
import type { Attribute } from '../../contract/access-section.js';
import type { Contract, PrincipalScope } from '../../contract/contract.js';
import type { Review, WriteOperation } from '../../contract/declared-write.js';
import { durationMs } from '../../contract/duration.js';
import { fullName, type TableName } from '../../sql/catalog.js';
import type { ReviewTerms } from '../attachment.js';
import type { ColumnSpec } from '../values/column-spec.js';
import type { BoundWrite } from './bound-write.js';

export interface FieldTerms {
  readonly stored: string;
  readonly required: boolean;
  readonly currency: string | null;
  readonly requiresEvidence: boolean;
  /** Lower-cased. Null stands for the default. */
  readonly evidenceFrom: readonly string[] | null;
  /** As `sourceId` gives it. */
  readonly source: string | null;
}

export interface WriteTerms {
  readonly name: string;
  readonly table: TableName;
  readonly operation: WriteOperation;
  readonly key: readonly string[];
  readonly fields: readonly FieldTerms[];
  readonly scope: PrincipalScope;
  readonly attributes: Readonly<Record<string, Pick<Attribute, 'type' | 'list'>>>;
  readonly review: ReviewTerms;
  readonly cascade: boolean;
  readonly mayLeave: boolean;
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

export function termsOf({ declaration, table, key, fields }: BoundWrite, { callers }: Contract): WriteTerms {
  const { allowed_principals, allowed_roles, blocked_principals } = declaration;
  return {
    name: declaration.name,
    table: { schema: table.schema, name: table.name },
    operation: declaration.operation ?? 'update',
    key: key.map(({ stored }) => stored),
    fields: fields.map(({ column, required, require_evidence: requiresEvidence, source }) => ({
      stored: column.stored,
      required,
      currency: column.currency,
      requiresEvidence,
      evidenceFrom: declaration.fields[column.name]?.evidence_from?.map((name) => name.toLowerCase()) ?? null,
      source: source && sourceId(source.table, source.column, source.match),
    })),
    scope: { allowed_principals, blocked_principals, ...(allowed_roles && { allowed_roles }) },
    attributes: callers?.attributes ?? {},
    review: reviewTermsOf(declaration.review),
    cascade: declaration.cascade,
    mayLeave: declaration.may_leave === true,
  };
}

const TERMS_VERSION = 1;

export const storeTerms = (writes: readonly WriteTerms[]): Json =>
  ({ version: TERMS_VERSION, writes }) as unknown as Json;

/** Null if no gateway has left any that this release can read. The executor still judges the entry. */
export function readTerms(stored: Json): readonly WriteTerms[] | null {
  const { version, writes } = Object(stored);
  return version === TERMS_VERSION ? writes : null;
}
