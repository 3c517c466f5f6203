import { wrappedText } from '../../codecs/json.js';
import { BYTE_ORDER_MARK, csvLine } from '../../common/csv.js';
import { isPlainObject, type Json } from '../../common/json.js';
import { findNamed } from '../declarations/bound-write.js';
import { ReviewError } from './review-error.js';
import type { FieldView, ReviewView, StepView } from './review-view.js';
import type { RowView } from './set-view.js';

type Column = readonly [heading: string, read: (row: RowView) => Json | undefined];

/** A spreadsheet can add up an amount, so its currency goes in the heading. */
function plain(value: Json | undefined, { type, relative }: FieldView): Json | undefined {
  const given = relative && isPlainObject(value) && 'add' in value ? (value.add as Json) : value;
  if (type?.currency && isPlainObject(given)) return given.amount as Json;
  return wrappedText(given) ?? given;
}

function columnsOf(field: FieldView, { operation }: StepView, rows: readonly RowView[]): Column[] {
  const { column, type, relative, filled } = field;
  if (filled) return [[column, () => filled]];
  const unit = type?.currency ? ` (${type.currency})` : '';
  const side = (which: 'before' | 'after', words: string): Column[] => {
    const value: Column = [`${column}${words}${unit}`, (row) => plain(row.cells[column]?.[which], field)];
    const label: Column = [`${column}${words}, named`, (row) => row.labels[column]?.[which]];
    return rows.some(label[1]) ? [value, label] : [value];
  };
  if (operation !== 'update') return side('after', '');
  return [...side('before', ' before'), ...side('after', relative ? ' added' : ' after')];
}

function noteOf({ leftOut, stale, cells }: RowView): string | null {
  const corrected = Object.keys(cells).filter((name) => cells[name]?.proposed !== undefined);
  const notes = [
    leftOut && 'left out',
    stale && (stale.missing ? 'gone since' : 'changed since'),
    corrected.length > 0 && `corrected: ${corrected.join(', ')}`,
  ];
  return notes.filter(Boolean).join('; ') || null;
}

/** A step's rows for a spreadsheet, which runs none of it and rounds none of it. */
export function rowsCsv(step: StepView, rows: readonly RowView[]): string {
  const members = (part: 'key' | 'deleted'): Column[] =>
    Object.keys(rows.find((row) => row[part])?.[part] ?? {}).map((name) => [
      name,
      (row) => wrappedText(row[part]?.[name]) ?? row[part]?.[name],
    ]);
  const columns: Column[] = [
    ['Row', ({ row }) => row],
    ['Label', ({ label }) => label],
    ...members('key'),
    ...members('deleted'),
    ...step.fields.flatMap((field) => columnsOf(field, step, rows)),
    ['Note', noteOf],
  ];
  const lines = rows.map((row) => csvLine(columns.map(([, read]) => read(row))));
  return BYTE_ORDER_MARK + csvLine(columns.map(([heading]) => heading)) + lines.join('');
}

/** The step that `Reviews.rows` has read for this name. */
export function stepWithRows({ steps }: ReviewView, name: string | undefined): StepView {
  const step = name
    ? findNamed(steps, name, (each) => each.name ?? '')
    : (steps.find(({ many }) => many) ?? steps[0]);
  if (step) return step;
  throw new ReviewError('invalid-request', 'This entry has no such step.');
}
