import { isPlainObject, type Json, type JsonObject } from '../common/json.js';
import type { EntryView } from '../gate/requests.js';
import { executionDetailOf } from '../protocol/entry.js';
import { acceptedCells, type WriteAttachment } from './attachment.js';
import type { Cell } from './values/column-spec.js';

/** Why an approved write was not carried out. */
export type WriteFailureCode =
  | 'row-changed'
  | 'row-missing'
  | 'source-changed'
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

/** What became of a write. The ledger holds it, and the Docket keeps it beside the entry. */
export interface Outcome {
  readonly code: 'applied' | WriteFailureCode;
  /** For a reviewer. It can quote stored values. */
  readonly message: string;
  /** When the ledger settled it. */
  readonly at?: string;
  /** For a stale write: how the row or a source differed from the card. */
  readonly changes?: readonly ChangedValue[];
  /** For an applied one: the fields that the database stored otherwise than it was given them. */
  readonly altered?: readonly ChangedValue[];
  /** A created row's key, and its other columns. */
  readonly key?: JsonObject;
  readonly row?: JsonObject;
}

export const APPLIED: Outcome = { code: 'applied', message: 'The write was applied.' };

/** The write cannot be carried out as it was approved, now or later. */
export class WriteFailure extends Error {
  override name = 'WriteFailure';
  readonly why: string;
  readonly outcome: Outcome;

  constructor(code: WriteFailureCode, particulars = '', changes?: readonly ChangedValue[]) {
    const why = `${FAILURES[code]} ${particulars}`.trim();
    super(`${why} Nothing was written.`);
    this.why = why;
    this.outcome = { code, message: this.message, ...(changes && { changes }) };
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

type Executed = Pick<EntryView, 'entry' | 'result'>;

/** Null until the executor reports, or if something else reported in its own words. */
export function outcomeOf({ entry, result }: Executed): Outcome | null {
  if (result !== undefined) return asOutcome(result);
  // The first release kept the outcome's JSON in the entry's own text.
  const detail = executionDetailOf(entry);
  return detail === null ? null : parseOutcome(detail);
}

/** What an executed entry left in the columns that it set. */
export function cellsLeftBy(view: Executed, attachment: WriteAttachment): Cell[] {
  const altered = outcomeOf(view)?.altered ?? [];
  return acceptedCells(view.entry, attachment).map(({ column, value }) => {
    const change = altered.find(({ field }) => field === column.name);
    return { column, value: change ? change.found : value };
  });
}
