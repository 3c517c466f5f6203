import { isSetNull } from '../codecs/json.js';
import type { Json, JsonObject } from '../common/json.js';
import { isPlainObject } from '../common/json.js';
import type { WriteOperation } from '../contract/declared-write.js';
import type { Caller } from '../policy/caller.js';
import type { Field } from '../protocol/affidavit.js';
import { acceptedState, type DocketEntry } from '../protocol/entry.js';
import { Refusal } from '../protocol/refusal.js';
import type { TableName } from '../sql/catalog.js';
import type { Cascades } from './side-effects.js';
import type { Trigger } from './target/schema/schema-queries.js';
import type { Cell, ColumnSpec } from './values/column-spec.js';
import type { ListedValues } from './values/listed-values.js';

export const ATTACHMENT_FORMAT = { format: 'countersign-write', version: 2 } as const;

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
  readonly description: string | null;
  readonly proposer: string | null;
  /** Whose policy binds it, with the entry's tenant: the proposer, or for an undo the first write's. */
  readonly principal: string | null;
  readonly roles: Caller['roles'];
  readonly attributes: Caller['attributes'];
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
  readonly listed: readonly ListedValues[];
  /** The fields that are masked for the proposer. */
  readonly masked: readonly string[];
  /** When the row may be outside the proposer's: after a write with `may_leave`, and so before its undo. */
  readonly mayBeHidden: { readonly before: boolean; readonly after: boolean };
  /** Columns, as stored, whose old values named a row that the proposer could not see. An undo may restore them. */
  readonly namingHiddenRows: readonly string[];
  /** The declaration lets it cascade. `cascades` is where its card says that it will. */
  readonly cascade: boolean;
  readonly cascades: Cascades;
  readonly triggers: readonly Trigger[];
  readonly citations: readonly Citation[];
  readonly sources: readonly SourceReading[];
  /** The `once_per` of each Standing Order. */
  readonly oncePer: readonly (readonly string[])[];
  readonly review: ReviewTerms;
}

/** Version 1 knew no roles, attributes or masks, and its only row rules were lists of values. It kept no list of cascades. */
function fromVersion1({ rowRules, ...rest }: JsonObject): JsonObject {
  return {
    ...rest,
    version: 2,
    roles: [],
    attributes: {},
    listed: rowRules ?? [],
    masked: [],
    mayBeHidden: { before: false, after: false },
    namingHiddenRows: [],
    cascades: rest.cascade && rest.operation !== 'create' ? 'any' : [],
    triggers: [],
  };
}

/** Null for an entry that a host filed through the gate itself. */
export function readAttachment(attachment: Json): WriteAttachment | null {
  if (!isPlainObject(attachment) || attachment.format !== ATTACHMENT_FORMAT.format) return null;
  const current = attachment.version === 1 ? fromVersion1(attachment as JsonObject) : attachment;
  if (current.version !== ATTACHMENT_FORMAT.version)
    throw new Refusal(
      'protocol-version-unsupported',
      'A newer Countersign filed this entry. Upgrade this one to handle it.',
    );
  return current as unknown as WriteAttachment;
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
