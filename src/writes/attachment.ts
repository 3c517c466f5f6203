import type { Json } from '../common/json.js';
import type { WriteOperation } from '../contract/declared-write.js';
import type { Field } from '../protocol/affidavit.js';
import { isPlainObject } from '../protocol/canonical.js';
import { acceptedState, type DocketEntry } from '../protocol/entry.js';
import { Refusal } from '../protocol/refusal.js';
import type { TableName } from '../sql/catalog.js';
import type { RowRule } from './target/row-rules.js';
import type { Cell, ColumnSpec } from './values/column-spec.js';
import { isSetNull } from './values/json-document.js';

export const ATTACHMENT_FORMAT = { format: 'countersign-write', version: 1 } as const;

/** The protocol has no delete: one is filed as an update of this field. */
export const DELETED_FIELD = 'deleted';

/** A query that was run as evidence, with its one row. */
export interface Citation {
  /** The contract declares it, as a field's `source`. Otherwise the agent chose it. */
  readonly declared: boolean;
  readonly sql: string;
  readonly columns: readonly string[];
  readonly row: readonly Json[];
  /** The fields that it names, each with the `schema.table.column` that vouches for it, if one does. */
  readonly speaksFor: readonly { readonly field: string; readonly column: string | null }[];
}

/** What the executor needs to read a `source` again. */
export interface SourceReading {
  readonly field: string;
  readonly table: TableName;
  readonly found: Cell;
  /** The source's own columns as they are stored, each named after the field that it matches. */
  readonly match: readonly Cell[];
  readonly rowRules: readonly RowRule[];
}

export interface ReviewTerms {
  readonly reviewers: readonly string[] | null;
  /** A reviewer with one of these may decide too. Only where one approval is enough. */
  readonly roles?: readonly string[];
  readonly approvals: number;
  readonly expiresInMs: number | null;
}

/** What a declared write keeps beside its entry. With it, deciding needs no contract and no database. */
export interface WriteAttachment {
  readonly format: typeof ATTACHMENT_FORMAT.format;
  readonly version: typeof ATTACHMENT_FORMAT.version;
  readonly contract: string;
  readonly contractDigest: string;
  readonly declarationHash: string;
  readonly description: string | null;
  readonly proposer: string | null;
  /** Whose rules bind it: the proposer, or for an undo the first write's. */
  readonly principal: string | null;
  readonly reason: string | null;
  readonly undoes: string | null;
  readonly operation: WriteOperation;
  readonly table: TableName;
  /** As stored. Empty for a create. */
  readonly key: readonly Cell[];
  /** What identifies the row, once it exists. Empty if nothing does. */
  readonly keyColumns: readonly ColumnSpec[];
  readonly fields: readonly ColumnSpec[];
  /** The fields that cannot be amended. */
  readonly fixed: readonly string[];
  /** For a delete: the row that it removes, less its key and its blocked columns. */
  readonly row: readonly Cell[];
  /** For a create: the same columns, to be read once the row exists. */
  readonly rowColumns: readonly ColumnSpec[];
  /** The blocked columns that were left out of those two. */
  readonly withheld: readonly string[];
  readonly rowRules: readonly RowRule[];
  readonly cascade: boolean;
  readonly citations: readonly Citation[];
  readonly sources: readonly SourceReading[];
  /** The `once_per` of each Standing Order. */
  readonly oncePer: readonly (readonly string[])[];
  readonly review: ReviewTerms;
}

/** Null for an entry that a host filed through the gate itself. */
export function readAttachment(attachment: Json): WriteAttachment | null {
  if (!isPlainObject(attachment) || attachment.format !== ATTACHMENT_FORMAT.format) return null;
  if (attachment.version !== ATTACHMENT_FORMAT.version)
    throw new Refusal(
      'protocol-version-unsupported',
      'A newer Countersign filed this entry. Upgrade this one to handle it.',
    );
  return attachment as unknown as WriteAttachment;
}

export function storeAttachment(attachment: WriteAttachment): Json {
  return attachment as unknown as Json;
}

/** A reviewer's `null` means "do not write it". A resubmission keeps such a field on the record. */
export function isCleared({ value, provenance }: Field): boolean {
  return value === null && provenance.current.binding?.kind === 'reviewer-act';
}

/** The columns that the entry sets, each with the value that the reviewer saw there before. */
export function acceptedCells(
  entry: DocketEntry,
  { fields }: WriteAttachment,
): (Cell & { readonly previous: Json })[] {
  return acceptedState(entry).fields.flatMap((field) => {
    const column = fields.find(({ name }) => name === field.name);
    if (!column || isCleared(field)) return [];
    return [{ column, value: isSetNull(field.value) ? null : field.value, previous: field.previousValue }];
  });
}
