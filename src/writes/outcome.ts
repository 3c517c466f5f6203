import { isPlainObject, type Json, type JsonObject } from '../common/json.js';
import type { EntryView } from '../gate/requests.js';
import { executionDetailOf } from '../protocol/entry.js';

/** Why an approved write was not carried out. */
export type WriteFailureCode =
  | 'row-changed'
  | 'row-missing'
  | 'source-changed'
  | 'condition-failed'
  | 'out-of-bounds'
  | 'call-interrupted'
  | 'record-damaged'
  | 'approval-too-old'
  | 'declaration-changed'
  | 'declaration-gone'
  | 'schema-changed'
  | 'outside-row-rules'
  | 'proposer-unfit'
  | 'would-cascade'
  | 'not-one-row'
  | 'duplicate-value'
  | 'broken-reference'
  | 'missing-value'
  | 'check-failed'
  | 'not-permitted'
  | 'database-refused'
  | 'already-settled';

/** What an agent is told of each failure. None names a stored value or a constraint. */
export const FAILURES: Readonly<Record<WriteFailureCode, string>> = {
  'row-changed': 'The row changed after the write was proposed.',
  'row-missing': 'The row was not found.',
  'source-changed': 'A value that was looked up for the write changed after it was proposed.',
  'condition-failed': "The row no longer meets the write's condition.",
  'out-of-bounds': 'A value would be outside what its field takes.',
  'call-interrupted':
    'The procedure was started, and did not finish. It may have kept some of its work, so it is not run again.',
  'record-damaged': "The entry's stored rows are not the ones that were approved.",
  'approval-too-old': 'The approval was too old by the time that the write could run.',
  'declaration-changed': "The write's declaration in the contract changed after it was proposed.",
  'declaration-gone': 'The contract no longer declares this write.',
  'schema-changed': "The table's definition changed, and the write no longer fits it.",
  'outside-row-rules': "The row is outside the proposer's rows.",
  'proposer-unfit': "The proposer's attributes no longer fit the contract.",
  'would-cascade': 'It would delete or change other rows, which its card did not show.',
  'not-one-row': 'The database would not change exactly one row.',
  'duplicate-value': 'Another row already has a value that must be unique.',
  'broken-reference': 'It refers to a row that was not found, or other rows still refer to this one.',
  'missing-value': 'A column that needs a value would have none.',
  'check-failed': "A value breaks one of the table's own rules.",
  'not-permitted': "The gateway's database role may not make this change.",
  'database-refused': 'The database refused the change.',
  'already-settled': 'This same call was settled before, under a record that the Docket no longer holds.',
};

export interface ChangedValue {
  readonly field: string;
  readonly expected: Json;
  readonly found: Json;
}

export interface RowFacts {
  /** For a stale row: how it or a source differed from the card. */
  readonly changes?: readonly ChangedValue[];
  readonly missing?: true;
  /** For one that was written: the fields that the database stored otherwise than it was given them. */
  readonly altered?: readonly ChangedValue[];
  /** The key of a created or a stale row, and a created one's other columns. One of many leaves out those that hold what they were given. */
  readonly key?: JsonObject;
  readonly row?: JsonObject;
}

export interface RowOutcome extends RowFacts {
  readonly step: string | null;
  readonly number: number;
}

/**
 * What became of a write. The ledger holds it, and the Docket keeps it beside the entry. The facts of a write of one
 * row are its own members.
 */
export interface Outcome extends RowFacts {
  readonly code: 'applied' | WriteFailureCode;
  /** For a reviewer. It can quote stored values. */
  readonly message: string;
  /** When the ledger settled it. */
  readonly at?: string;
  /** The values of `now` and `from`, by field. */
  readonly filled?: JsonObject;
  /** The rows of a set of which there is something to say. */
  readonly rows?: readonly RowOutcome[];
  /** Set where the Docket keeps only the first of them here, and all in an annex. */
  readonly rowCount?: number;
  /** Some created row is not on record. */
  readonly unrecorded?: true;
}

export const APPLIED: Outcome = { code: 'applied', message: 'The write was applied.' };

/** The write cannot be carried out as it was approved, now or later. */
export class WriteFailure extends Error {
  override name = 'WriteFailure';
  readonly why: string;
  readonly outcome: Outcome;

  constructor(code: WriteFailureCode, particulars = '', facts: Pick<Outcome, 'changes' | 'rows'> = {}) {
    const why = `${FAILURES[code]} ${particulars}`.trim();
    super(code === 'call-interrupted' ? why : `${why} Nothing was written.`);
    this.why = why;
    this.outcome = { code, message: this.message, ...facts };
  }
}

function asOutcome(stored: unknown): Outcome | null {
  if (!isPlainObject(stored) || typeof stored.code !== 'string' || typeof stored.message !== 'string')
    return null;
  return stored.code === 'applied' || Object.hasOwn(FAILURES, stored.code)
    ? (stored as unknown as Outcome)
    : null;
}

/** Null for text that is not an outcome's JSON. */
export function parseOutcome(text: string): Outcome | null {
  try {
    return asOutcome(JSON.parse(text));
  } catch {
    return null;
  }
}

export type Executed = Pick<EntryView, 'entry' | 'result'>;

/** Null until the executor reports, or if something else reported in its own words. */
export function outcomeOf({ entry, result }: Executed): Outcome | null {
  if (result !== undefined) return asOutcome(result);
  // The first release kept the outcome's JSON in the entry's own text.
  const detail = executionDetailOf(entry);
  return detail === null ? null : parseOutcome(detail);
}
