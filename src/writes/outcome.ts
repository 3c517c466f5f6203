import type { Json, JsonObject } from '../common/json.js';
import { LIMITS } from '../gate/input/limits.js';
import { type DocketEntry, executionDetailOf } from '../protocol/entry.js';

const LONGEST_MESSAGE = 4000;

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
  'would-cascade': 'It would delete or change other rows, which the write does not declare.',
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

/** What became of a write. The ledger and the entry's `executionDetail` both hold it, as JSON text. */
export interface Outcome {
  readonly version: 1;
  readonly code: 'applied' | WriteFailureCode;
  /** For a reviewer. It can quote stored values. */
  readonly message: string;
  readonly changes?: readonly ChangedValue[];
  /** A created row's key, and its other columns. */
  readonly key?: JsonObject;
  readonly row?: JsonObject;
}

export const APPLIED: Outcome = { version: 1, code: 'applied', message: 'The write was applied.' };

/** The write cannot be carried out as it was approved, now or later. */
export class WriteFailure extends Error {
  override name = 'WriteFailure';
  readonly outcome: Outcome;

  constructor(code: WriteFailureCode, particulars = '', changes?: readonly ChangedValue[]) {
    super([FAILURES[code], particulars, 'Nothing was written.'].filter(Boolean).join(' '));
    this.outcome = { version: 1, code, message: this.message, ...(changes && { changes }) };
  }
}

/** As text that the Docket accepts. Of an outcome too large for that, only the code and message are kept. */
export function detailOf(outcome: Outcome): string {
  const whole = JSON.stringify(outcome);
  if (whole.length <= LIMITS.textLength) return whole;
  const { version, code, message } = outcome;
  return JSON.stringify({ version, code, message: message.slice(0, LONGEST_MESSAGE) });
}

/** Null until the executor reports, or if something else reported in its own words. */
export function outcomeOf(entry: DocketEntry): Outcome | null {
  const detail = executionDetailOf(entry);
  return detail?.startsWith('{"version":1,"code":') ? JSON.parse(detail) : null;
}
