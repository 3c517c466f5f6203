// What a reviewer is shown. The command line, the API and the inbox all render these plain JSON shapes.
import type { Json, JsonObject } from '../../common/json.js';
import type { WriteOperation } from '../../contract/declared-write.js';
import type { FieldKind } from '../../protocol/affidavit.js';
import type { EvidenceCard } from '../../protocol/card.js';
import type { Execution, Status } from '../../protocol/entry.js';
import type { Source } from '../../protocol/provenance.js';
import type { ColumnType } from '../../sql/catalog.js';
import type { Citation } from '../attachment.js';
import type { ChangedValue, WriteFailureCode } from '../outcome.js';
import type { Bounds } from '../values/bounds.js';
import type { Act } from './authority.js';
import type { RowsSummary, StaleRow } from './set-view.js';

export interface FieldView {
  /** As `amendments` takes it: `step.column`, where the write has steps. */
  readonly name: string;
  readonly column: string;
  readonly kind: FieldKind;
  /** Null on a create. */
  readonly before: Json;
  /** What is to be written. Null is SQL's NULL, unless the field is `cleared`. */
  readonly after: Json;
  /** As filed. It differs from `after` once a reviewer has corrected it. */
  readonly proposed: Json;
  /** A reviewer took the field out of the write. */
  readonly cleared: boolean;
  readonly grade: Source;
  /** The grade in a word or two, and in a sentence. */
  readonly gradeLabel: string;
  readonly explanation: string;
  /** Something other than the agent's word stands behind the value. */
  readonly vouchedFor: boolean;
  readonly confidence: number;
  /** Places in the view's `citations` that name this field. */
  readonly citations: readonly number[];
  /** Of a foreign key: the labels of the rows that it names. A corrected value has none. */
  readonly beforeLabel: string | null;
  readonly afterLabel: string | null;
  /** `after` is `{ add }`, and `before` is what the row held at filing. */
  readonly relative: boolean;
  /** Words to show in place of `after`, for a value that is not known until the write runs. */
  readonly filled: string | null;
  readonly bounds: Bounds | null;
  readonly required: boolean;
  readonly amendable: boolean;
  /** For a typed input. Null on an entry that a host filed itself. */
  readonly type: (ColumnType & { readonly nullable: boolean; readonly currency: string | null }) | null;
}

export interface StepView
  extends Pick<
    ReviewView,
    'description' | 'operation' | 'table' | 'key' | 'label' | 'deletedRow' | 'withheld'
  > {
  /** Null for a write that has no `steps`. */
  readonly name: string | null;
  /** Of many rows, these describe the columns and hold no values. */
  readonly fields: readonly FieldView[];
  readonly onlyIf: string | null;
  /** Null for one row. The two counts are of what a reviewer did. */
  readonly many: (RowsSummary & { readonly leftOut: number; readonly corrected: number }) | null;
}

export interface DecisionView {
  readonly kind: 'approve' | 'reject' | 'withdraw';
  readonly by: string;
  readonly reason: string | null;
  readonly at: string;
}

export interface OutcomeView {
  /** `applied` or the cause of a failure. A host's own executor gives `executed` or `failed`. */
  readonly code: 'applied' | WriteFailureCode | 'executed' | 'failed';
  readonly message: string | null;
  readonly changes: readonly ChangedValue[];
  /** The first of a set's stale rows, and how many there are. */
  readonly stale: readonly StaleRow[];
  readonly staleCount: number;
}

/** Another entry with the same values. */
export interface TwinView {
  readonly entryId: string;
  readonly status: Status;
  readonly execution: Execution | null;
  readonly filedAt: string;
}

export interface ReviewView {
  readonly entryId: string;
  readonly tenant: string;
  /** The tool's name. */
  readonly write: string;
  readonly description: string | null;
  /** More than one row of a write with no `steps`. `operation` and `table` are then its first step's. */
  readonly isSet: boolean;
  /** Empty for an entry that a host filed itself. */
  readonly steps: readonly StepView[];
  /** Why it could not be undone, as far as that is known. */
  readonly irreversible: string | null;
  readonly operation: WriteOperation;
  readonly table: string;
  /** Null for a set, and for a create that has not run. */
  readonly key: JsonObject | null;
  /** What a person knows the row by, such as "Ana Silva". Null for a create, for a set, and for a row that has none. */
  readonly label: string | null;
  readonly status: Status;
  readonly execution: Execution | null;
  readonly proposer: string | null;
  /** The proposer's own words. Nothing has checked them. */
  readonly reason: string | null;
  readonly filedAt: string;
  readonly expiresAt: string;
  readonly decidedAt: string | null;
  /** Those of each step of one row. A delete has none. */
  readonly fields: readonly FieldView[];
  /** The row that a delete removes, and the names of its columns that the contract blocks. */
  readonly deletedRow: readonly { readonly name: string; readonly value: Json; readonly label?: string }[];
  readonly withheld: readonly string[];
  readonly citations: readonly Citation[];
  readonly confidence: {
    readonly aggregate: number;
    readonly populated: number | null;
    readonly emptyFields: number;
  };
  /** They include why no Standing Order approved it, the obstacle, and each twin. */
  readonly warnings: readonly string[];
  /** For the top of the card: evidence that is another's, and what the database would refuse. */
  readonly alerts: readonly string[];
  /** Why it cannot run under the contract as that is now, while it is still to be decided or resubmitted. */
  readonly obstacle: string | null;
  /** A few recent ones, those that wait or have run first. */
  readonly twins: readonly TwinView[];
  readonly standingOrder: { readonly id: string; readonly version: string } | null;
  /** Who may approve, by name. Null is any reviewer of the tenant but the proposer. */
  readonly reviewers: readonly string[] | null;
  /** A reviewer with one of these may approve too. */
  readonly reviewerRoles: readonly string[];
  readonly approvalsRequired: number;
  /** Each person's decision so far, where several must approve. */
  readonly approvals: readonly DecisionView[];
  /** The act that settled it. Null under a Standing Order. */
  readonly decision: DecisionView | null;
  /** Corrections that came after the deadline. A resubmission starts from them. */
  readonly lateCorrections: JsonObject | null;
  readonly outcome: OutcomeView | null;
  /** The entry that reversed this one, while it is out of effect. */
  readonly undoneBy: string | null;
  readonly links: {
    readonly supersedes: string | null;
    readonly supersededBy: string | null;
    readonly undoes: string | null;
    readonly undos: readonly string[];
  };
  /** Of the record as shown. Send it with a decision. */
  readonly hash: string;
  /** What the entry's state allows, each with why this viewer may not do it, or null if they may. */
  readonly actions: readonly { readonly act: Act; readonly denied: string | null }[];
  /** The protocol's own Evidence Card. */
  readonly card: EvidenceCard;
}
