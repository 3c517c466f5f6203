// What the stages of a proposal share.
import type { Access } from '../../policy/access.js';
import type { Budget } from '../../reads/budget.js';
import type { Catalog } from '../../sql/catalog.js';
import type { Citation, FiledStep, SourceReading } from '../attachment.js';
import type { WriteContext } from '../context.js';
import type { BoundStep } from '../declarations/bound-write.js';
import type { Naming } from '../labels/row-labels.js';
import { Looker } from '../looking/looker.js';
import type { Step } from '../rows/row.js';
import type { Origin } from '../rows/summary.js';
import type { Cell } from '../values/column-spec.js';
import type { Fault, Faults } from './faults.js';
import type { GivenRow } from './given-row.js';
import type { Stray } from './whose-evidence.js';

/** One proposal, while it is checked. */
export interface Gathering {
  readonly context: WriteContext;
  readonly toolName: string;
  readonly catalog: Catalog;
  readonly access: Access;
  readonly faults: Faults;
  readonly at: string;
  readonly budget?: Budget | undefined;
  readonly utterance?: string | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Set when an entry is filed again. It restores what a reviewer made of a row, or drops the row. */
  readonly carry?: ((step: BoundStep, row: GivenRow) => GivenRow | null) | undefined;
}

/** A row, with what has been found out about it so far. */
export interface Draft extends GivenRow {
  /** As stored once the row has been read, which a collation can let differ from what was given. */
  key: readonly Cell[];
  /** Those that were given, and those that the gateway has filled. */
  values: readonly Cell[];
  /** Those of `values` that are the contract's own. */
  readonly fromRules: readonly Cell[];
  /** What the row holds in the columns that matter: for a delete, all. */
  current: readonly Cell[];
  sources: readonly SourceReading[];
  citations: readonly Citation[];
}

/** A step whose sound rows have passed every check. They still have the numbers that the agent knows them by. */
export interface GatheredStep extends Step {
  readonly step: BoundStep;
  /** Its `many`, `key`, `row` and `sources` are not yet set. */
  readonly filed: FiledStep;
  /** Null for one row. */
  readonly origin: Origin | null;
  /** For the agent and the reviewer. */
  readonly warnings: readonly string[];
  readonly strays: readonly Stray[];
}

export const namingOf = ({ context: { engine, writer, contract }, catalog, access }: Gathering): Naming => ({
  looker: new Looker(engine, writer, access.caller.principal),
  contract,
  catalog,
  access,
});

export type Refuse = (
  row: Pick<Draft, 'number'>,
  code: Fault['code'],
  message: string,
  field?: string,
  detail?: Fault['detail'],
) => void;

export const refuserFor =
  ({ faults }: Gathering, { declaration }: BoundStep): Refuse =>
  ({ number }, code, message, field, detail) =>
    faults.add({
      step: declaration.name,
      row: number,
      field: field ?? null,
      code,
      message,
      ...(detail && { detail }),
    });
