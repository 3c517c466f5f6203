import type { Json, JsonObject } from '../common/json.js';
import { isPlainObject } from '../common/json.js';
import type { WriteOperation } from '../contract/declared-write.js';
import type { Caller } from '../policy/caller.js';
import { Refusal } from '../protocol/refusal.js';
import type { TableName } from '../sql/catalog.js';
import type { CitedRow, RowLabels } from './labels/named-row.js';
import type { RowsSummary } from './review/set-view.js';
import type { Cascades } from './side-effects.js';
import type { Trigger } from './target/schema/schema-queries.js';
import type { Bounds } from './values/bounds.js';
import type { Cell, ColumnSpec } from './values/column-spec.js';
import type { ListedValues } from './values/listed-values.js';

export const ATTACHMENT_FORMAT = { format: 'countersign-write', version: 3 } as const;

/** A field that a query names, with the `schema.table.column` that vouches for it, if one does. */
export interface Voucher {
  readonly field: string;
  readonly column: string | null;
}

/** A query that was run as evidence, with its one row. */
export interface Citation {
  /** The contract declares it, as a field's `source`. Otherwise the agent chose it. */
  readonly declared: boolean;
  readonly sql: string;
  readonly columns: readonly string[];
  readonly row: readonly Json[];
  readonly speaksFor: readonly Voucher[];
  /** In a step of many rows, the one that it speaks for. */
  readonly forRow?: number;
  /** The stored rows that it shows, and whose they are. For reviewers. */
  readonly rows?: readonly CitedRow[];
}

/** A sentence for the top of the card. The agent is never told it. */
export interface Alert {
  readonly kind: 'evidence' | 'conflict';
  /** A correction of these ends it. */
  readonly fields: readonly string[];
  readonly text: string;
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

/** What the contract says of a field's value. */
export interface FieldRule {
  readonly bounds?: Bounds;
  readonly relative?: true;
  readonly fixed?: Json;
  readonly now?: true;
  /** `step.column`. */
  readonly from?: string;
  /** An undo puts it back only if nothing has changed it since. */
  readonly yields?: true;
}

/** What is known of a step's rows without reading them from the annex. */
export interface ManyRows extends RowsSummary {
  /** A digest of their keys and new values. */
  readonly likeness: string;
  /** Why one of their old values could not be written back. */
  readonly unrestorable: string | null;
  /** The stored columns that the step's query showed. */
  readonly vouchers: readonly Voucher[];
}

/** One step as it was proposed. `acceptedSteps` gives its rows, be they one or many. */
export interface FiledStep {
  /** Null for a write that has no `steps`. */
  readonly name: string | null;
  readonly description: string | null;
  readonly operation: WriteOperation;
  /** For a call, the procedure. */
  readonly table: TableName;
  readonly onlyIf: string | null;
  /** What identifies a row, once it exists. Empty if nothing does. */
  readonly keyColumns: readonly ColumnSpec[];
  /** Those that some row sets. */
  readonly fields: readonly ColumnSpec[];
  readonly required: readonly string[];
  /** The fields that cannot be amended. */
  readonly fixed: readonly string[];
  readonly rules: Readonly<Record<string, FieldRule>>;
  /** For a create or a delete: the row's other columns, less those that are blocked. */
  readonly rowColumns: readonly ColumnSpec[];
  readonly withheld: readonly string[];
  /** The columns, as stored, that hold numbers which name no row, and so are worth adding up. */
  readonly quantities: readonly string[];
  readonly listed: readonly ListedValues[];
  /** The fields that are masked for the proposer. */
  readonly masked: readonly string[];
  /** When a row may be outside the proposer's: after a write with `may_leave`, and so before its undo. */
  readonly mayBeHidden: { readonly before: boolean; readonly after: boolean };
  /** Columns, as stored, whose old values named a row that the proposer could not see. An undo may restore them. */
  readonly namingHiddenRows: readonly string[];
  /** The declaration lets it cascade. `cascades` is where its card says that it will. */
  readonly cascade: boolean;
  readonly cascades: Cascades;
  readonly triggers: readonly Trigger[];
  readonly citations: readonly Citation[];
  /** Of one row. Of many, a reading of each sourced field, for the sake of its columns. */
  readonly sources: readonly SourceReading[];
  /** Of one row, as stored. Empty for a create. */
  readonly key: readonly Cell[];
  /** Of one row: the `rowColumns` that a delete removes. */
  readonly row: readonly Cell[];
  /** Of one row. */
  readonly notes?: RowLabels | undefined;
  readonly alerts?: readonly Alert[];
  /** Null for one row, whose values are the Affidavit's own. */
  readonly many: ManyRows | null;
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
  /** In the order that they run. */
  readonly steps: readonly [FiledStep, ...FiledStep[]];
  /** The `once_per` of each Standing Order. */
  readonly oncePer: readonly (readonly string[])[];
  readonly review: ReviewTerms;
}

const NO_RULE: FieldRule = {};

export const ruleOf = ({ rules }: Pick<FiledStep, 'rules'>, field: string): FieldRule =>
  (Object.hasOwn(rules, field) && rules[field]) || NO_RULE;

/** Anything more than one row of a write with no `steps`. */
export const isSet = ({ steps: [{ name, many }] }: Pick<WriteAttachment, 'steps'>): boolean =>
  name !== null || many !== null;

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

/** Version 2 was one row, with the members of its step among its own. */
function fromVersion2(stored: JsonObject): JsonObject {
  const {
    format,
    version: _,
    contract,
    contractDigest,
    description,
    proposer,
    principal,
    ...others
  } = stored;
  const { roles, attributes, reason, undoes, oncePer, review, ...own } = others;
  const { operation, row, rowColumns } = own as unknown as FiledStep;
  const step = {
    ...own,
    name: null,
    description: null,
    onlyIf: null,
    required: [],
    rules: {},
    rowColumns: operation === 'delete' ? row.map(({ column }) => column) : rowColumns,
    quantities: [],
    many: null,
  };
  const people = { proposer, principal, roles, attributes, review };
  const whole = { format, version: 3, contract, contractDigest, description, reason, undoes, oncePer };
  return { ...whole, ...people, steps: [step] } as unknown as JsonObject;
}

/** Null for an entry that a host filed through the gate itself. */
export function readAttachment(attachment: Json): WriteAttachment | null {
  if (!isPlainObject(attachment) || attachment.format !== ATTACHMENT_FORMAT.format) return null;
  const second =
    attachment.version === 1 ? fromVersion1(attachment as JsonObject) : (attachment as JsonObject);
  const current = second.version === 2 ? fromVersion2(second) : second;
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
