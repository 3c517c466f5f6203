// Rows are checked against their columns, which gives better messages than a schema can. So their schema here only
// says how to mend what clients are known to do to arguments.
import { z } from 'zod';
import { isPlainObject } from '../../common/json.js';
import { MOST_CITATIONS } from '../../writes/propose/given-row.js';
import { readArguments } from '../arguments/read-arguments.js';
import { LONGEST_REASON, LONGEST_REQUEST_ID } from './input-schema.js';

const BY_COLUMN = { type: 'object' };
const TEXTS = { type: 'array', items: { type: 'string' } };
const ROW = {
  key: BY_COLUMN,
  values: BY_COLUMN,
  expect: BY_COLUMN,
  set_null: { anyOf: [TEXTS, { type: 'null' }] },
  evidence: TEXTS,
};
const ROWS = { type: 'array', items: { type: 'object', properties: ROW } };
const STEP = { type: 'object', properties: { ...ROW, rows: ROWS, from_query: { type: 'string' } } };

const byColumn = z.unknown().optional().meta(BY_COLUMN);

export const writeInput = z.strictObject({
  key: byColumn,
  values: byColumn,
  expect: byColumn,
  set_null: z.array(z.string()).nullish(),
  evidence: z.array(z.string()).max(MOST_CITATIONS).optional(),
  rows: z.unknown().optional().meta(ROWS),
  from_query: z.string().optional(),
  steps: byColumn,
  reason: z.string().max(LONGEST_REASON).nullish(),
  request_id: z.union([z.string().max(LONGEST_REQUEST_ID), z.int()]).nullish(),
});

export function mendSteps(steps: unknown): unknown {
  if (!isPlainObject(steps)) return steps;
  return Object.fromEntries(
    Object.entries(steps).map(([name, step]) => [name, step === null ? null : readArguments(step, STEP)]),
  );
}
