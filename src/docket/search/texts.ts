// What an entry is found by: all that a card shows of its rows. Never the proposer's reason, with which an agent
// could pass for any row. It reads what declared writes of every format store, and passes over anything else.
import { isPlainObject } from '../../common/json.js';
import { executionDetailOf } from '../../protocol/entry.js';
import type { AnnexPart } from '../docket.js';
import type { NewRow } from '../row.js';
import { nestedIn } from './nested-json.js';

export const ANNEX_PARTS: readonly AnnexPart[] = ['filing', 'result'];

/** The members under which a cell's value and a row's labels are kept. */
const SHOWN = new Set(['value', 'label', 'labels']);

const memberOf = (data: unknown, name: string): unknown => (isPlainObject(data) ? data[name] : undefined);
const listIn = (data: unknown): readonly unknown[] => (Array.isArray(data) ? data : []);

function* leavesOf(value: unknown): Generator<string> {
  if (typeof value === 'object') for (const member of Object.values(value ?? {})) yield* leavesOf(member);
  else if (value !== undefined) yield String(value);
}

function* shownIn(data: unknown): Generator<string> {
  if (typeof data !== 'object' || data === null) return;
  for (const [name, member] of Object.entries(data))
    yield* SHOWN.has(name) ? leavesOf(member) : shownIn(member);
}

/** A step's table, and the columns of its key, so that `customers id 2` can be typed as it is shown. */
const namesIn = (step: unknown): unknown[] => [
  memberOf(memberOf(step, 'table'), 'name'),
  listIn(memberOf(step, 'keyColumns')).map((column) => memberOf(column, 'name')),
];

/** The keys that the database gave to new rows. */
const keysIn = (outcome: unknown): unknown[] =>
  [outcome, ...listIn(memberOf(outcome, 'rows'))].map((row) => memberOf(row, 'key'));

/** A field that stands for many rows holds their count and digest, which no one looks for. */
const soughtIn = (value: unknown): unknown =>
  memberOf(value, 'digest') && memberOf(value, 'count') ? memberOf(value, 'corrections') : value;

/** The first release kept an outcome as JSON in the entry's own text. */
function resultOf({ entry, result }: NewRow): unknown {
  const detail = executionDetailOf(entry);
  try {
    return result ?? (detail?.startsWith('{') ? JSON.parse(detail) : null);
  } catch {
    return null;
  }
}

export function* textsOf(row: NewRow): Generator<string> {
  const { entryId, toolName, affidavit, amendedAffidavit } = row.entry;
  yield* [entryId, toolName, affidavit.entityType, affidavit.entityId ?? ''];
  for (const { value, previousValue } of [...affidavit.fields, ...(amendedAffidavit?.fields ?? [])])
    yield* leavesOf([soughtIn(value), previousValue]);
  yield* shownIn(row.attachment);
  yield* leavesOf([row.attachment, ...listIn(memberOf(row.attachment, 'steps'))].map(namesIn));
  yield* leavesOf(keysIn(resultOf(row)));
}

/** A host's own annex may be any text. */
function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** It is parsed a row or a column at a time, since the whole would hold the event loop. */
export function* textsInAnnex(part: AnnexPart, annex: string): Generator<string> {
  if (part === 'result') {
    for (const row of nestedIn(annex, 3)) yield* leavesOf(memberOf(parsed(row), 'key'));
    return;
  }
  // The first line opens the whole, and holds each step's columns. The second holds the rest of each row.
  const [values = '', rarities = ''] = annex.split('\n', 2);
  for (const column of nestedIn(values, 5)) yield* leavesOf(parsed(column));
  for (const row of nestedIn(rarities, 3)) yield* shownIn(parsed(row));
}
