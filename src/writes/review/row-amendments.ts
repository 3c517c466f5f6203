// What a reviewer makes of many rows is one amendment, of the field that binds them.
import { UnfitValue } from '../../codecs/codec.js';
import { SET_NULL } from '../../codecs/json.js';
import { isPlainObject, type Json, type JsonObject } from '../../common/json.js';
import { inStep } from '../../contract/declared-write.js';
import type { Amendments, DocketEntry } from '../../protocol/entry.js';
import type { FiledStep, WriteAttachment } from '../attachment.js';
import { findNamed } from '../declarations/bound-write.js';
import { ROWS_FIELD, type RowsValue, rowsValueOf } from '../rows/accepted.js';
import type { Step } from '../rows/row.js';
import { correctedValue, NOT_AMENDABLE } from './corrections.js';
import { ReviewError } from './review-error.js';
import type { RowCorrection } from './set-view.js';

export interface RowChanges {
  readonly corrections?: readonly RowCorrection[] | undefined;
  /** The numbers of rows that are not to be written, in a set of one step. */
  readonly leaveOut?: readonly number[] | undefined;
}

/** The step so named, or else the only one that has many rows. */
export function stepNamed({ steps }: WriteAttachment, name: string | null | undefined): FiledStep {
  const [only, another] = steps.length === 1 ? steps : steps.filter(({ many }) => many);
  const found = name ? findNamed(steps, name, (step) => step.name ?? '') : another ? undefined : only;
  if (found) return found;
  const names = steps.flatMap((step) => step.name ?? []).join(', ');
  throw new ReviewError('invalid-request', names ? `Name one of its steps: ${names}.` : 'It has no steps.');
}

/** They add to those of a resubmitted entry. `checkAmendments` judges them. */
export function amendmentsOfRows(
  entry: DocketEntry,
  attachment: WriteAttachment | null,
  { corrections = [], leaveOut = [] }: RowChanges,
): Amendments {
  if (corrections.length + leaveOut.length === 0) return {};
  if (!attachment) throw new ReviewError('invalid-request', 'This entry has no rows: a host filed it.');
  const amendments = new Map<string, Json>();
  const drafts = new Map<FiledStep, { leftOut: number[]; corrections: Record<string, JsonObject> }>();
  const draftOf = (filed: FiledStep): { leftOut: number[]; corrections: Record<string, JsonObject> } => {
    const earlier = rowsValueOf(entry, filed);
    const draft = drafts.get(filed) ?? {
      leftOut: [...(earlier?.leftOut ?? [])],
      corrections: { ...earlier?.corrections },
    };
    drafts.set(filed, draft);
    return draft;
  };
  for (const { step, row, values } of corrections) {
    const filed = stepNamed(attachment, step);
    if (!Number.isInteger(row) || !isPlainObject(values) || (!filed.many && row !== 1))
      throw new ReviewError(
        'amendment-invalid',
        'A correction needs the number of one of the rows, and its values by column.',
      );
    const spelt = Object.entries(values).map(([name, value]): [string, Json] => [
      findNamed(filed.fields, name, (each) => each.name)?.name ?? name,
      value,
    ]);
    if (filed.many)
      draftOf(filed).corrections[row] = { ...draftOf(filed).corrections[row], ...Object.fromEntries(spelt) };
    else for (const [name, value] of spelt) amendments.set(inStep(filed.name, name), value ?? SET_NULL);
  }
  const [first] = attachment.steps;
  if (leaveOut.length > 0 && (!first.many || attachment.steps.length > 1))
    throw new ReviewError(
      'amendment-invalid',
      first.many || attachment.steps.length > 1 ? STEPS_STAY_WHOLE : NOTHING_LEFT,
    );
  if (leaveOut.length > 0) draftOf(first).leftOut = draftOf(first).leftOut.concat(leaveOut);
  for (const [filed, draft] of drafts) amendments.set(inStep(filed.name, ROWS_FIELD), draft);
  return Object.fromEntries(amendments);
}

export const NOTHING_LEFT = 'That would leave nothing to write. Reject the write instead.';
const STEPS_STAY_WHOLE =
  'Rows can be left out only of a set with one step, since the steps of this one belong together.';

/** The amendment in its stored form. `rows` are as they were proposed. */
export function checkRowsAmendment(
  { filed, rows }: Step,
  filedValue: RowsValue,
  given: Json,
  isOnlyStep: boolean,
  faults: string[],
): RowsValue {
  const { leftOut = [], corrections = {} } = isPlainObject(given) ? given : { leftOut: null };
  if (!Array.isArray(leftOut) || !isPlainObject(corrections)) {
    faults.push(`${inStep(filed.name, ROWS_FIELD)} takes "leftOut" and "corrections".`);
    return filedValue;
  }
  const rowAt = (number: unknown): Step['rows'][number] | undefined => {
    const row = Number.isInteger(number) ? rows[Number(number) - 1] : undefined;
    if (!row)
      faults.push(
        `There is no row ${JSON.stringify(number)}: the rows are numbered from 1 to ${rows.length}.`,
      );
    return row;
  };
  const left = new Set(leftOut.flatMap((number) => rowAt(number)?.number ?? []));
  if (left.size > 0 && !isOnlyStep) faults.push(STEPS_STAY_WHOLE);
  if (left.size === rows.length) faults.push(NOTHING_LEFT);
  const checked = Object.entries(corrections).flatMap(([number, values]) => {
    const row = rowAt(Number(number));
    if (!row || left.has(row.number)) return [];
    const normal = Object.entries(isPlainObject(values) ? values : {}).flatMap(([name, sent]) => {
      const cell = filed.fixed.includes(name)
        ? undefined
        : row.cells.find(({ column }) => column.name === name);
      const value = cell
        ? correctedValue(filed, cell, sent as Json, filed.required.includes(name))
        : new UnfitValue(NOT_AMENDABLE);
      if (!(value instanceof UnfitValue)) return [[name, value]];
      faults.push(`${inStep(filed.name, name)} in row ${row.number} ${value.message}.`);
      return [];
    });
    return normal.length > 0 ? [[row.number, Object.fromEntries(normal)]] : [];
  });
  return {
    count: filedValue.count,
    digest: filedValue.digest,
    ...(left.size > 0 && { leftOut: [...left].sort((one, other) => one - other) }),
    ...(checked.length > 0 && { corrections: Object.fromEntries(checked) }),
  };
}
