import { SET_NULL } from '../../codecs/json.js';
import type { Json } from '../../common/json.js';
import { findNamed } from '../../writes/declarations/bound-write.js';
import { ReviewError } from '../../writes/review/review-error.js';
import type { FieldView, ReviewView } from '../../writes/review/review-view.js';
import type { ReviewDecision } from '../../writes/review/reviews.js';
import type { RowCorrection } from '../../writes/review/set-view.js';

export interface AmendmentFlags {
  readonly amend?: readonly string[];
  readonly setNull?: readonly string[];
  readonly clear?: readonly string[];
  readonly leaveOut?: readonly string[];
}

function refuse(message: string): never {
  throw new ReviewError('amendment-invalid', message);
}

/** A declared write reads text by its column's type. A host's field keeps the JSON type that it has. */
function amendedValue(text: string, { name, type, after, relative }: FieldView): Json {
  if (relative) {
    // A bare number could be meant as the new value.
    if (/^[+-]/.test(text)) return { add: text.replace(/^\+/, '') };
    refuse(`${name} is added to, not set. Give the amount with its sign, as in +2 or -2.`);
  }
  if (type) return type.family === 'json' ? { $json: text } : text;
  if (typeof after === 'string' || after === null) return text;
  try {
    return JSON.parse(text);
  } catch {
    return refuse(`${name} must be JSON, like its proposed ${JSON.stringify(after)}.`);
  }
}

interface Target {
  readonly field: FieldView;
  readonly place?: Pick<RowCorrection, 'step' | 'row'>;
}

/** `written` is `FIELD`, or `FIELD@ROW` in a step of many rows. */
function targetOf(written: string, { fields, steps }: ReviewView): Target {
  const single = findNamed(fields, written, ({ name }) => name);
  if (single) return { field: single };
  const inRows = steps.flatMap((step) => (step.many ? step.fields.map((field) => ({ field, step })) : []));
  const [, name = written, row] = /^(.+)@(\d+)$/.exec(written) ?? [];
  const found = findNamed(inRows, name, ({ field }) => field.name);
  if (found && row) return { field: found.field, place: { step: found.step.name, row: Number(row) } };
  if (found) refuse(`${name} is set in many rows. Say which, as in ${name}@1.`);
  const names = [...fields.map((field) => field.name), ...inRows.map(({ field }) => `${field.name}@ROW`)];
  return refuse(`${written} is not one of the proposed fields: ${names.join(', ') || 'none'}.`);
}

function rowsIn(lists: readonly string[], { steps }: ReviewView): number[] {
  const count = steps.length === 1 ? steps[0]?.many?.count : undefined;
  const numbers = lists
    .flatMap((list) => list.split(','))
    .flatMap((part) => {
      if (count === undefined) refuse('Rows can be left out only of a set that has one step.');
      const [, first, last = first] = /^\s*(\d+)(?:-(\d+))?\s*$/.exec(part) ?? [];
      const [from, to] = [Number(first), Number(last)];
      if (!(from >= 1 && from <= to && to <= count))
        refuse(`--leave-out takes rows from 1 to ${count}, as in 3,7-9, not "${part}".`);
      return Array.from({ length: to - from + 1 }, (_, index) => from + index);
    });
  return [...new Set(numbers)];
}

export function correctionsFrom(
  { amend = [], setNull = [], clear = [], leaveOut = [] }: AmendmentFlags,
  view: ReviewView,
): Pick<ReviewDecision, 'amendments' | 'corrections' | 'leaveOut'> {
  const amendments = new Map<string, Json>();
  const corrections = new Map<string, RowCorrection>();
  const add = (written: string, value: (target: Target) => Json): void => {
    const target = targetOf(written.trim(), view);
    const { field, place } = target;
    const id = JSON.stringify(place ?? null);
    const values = corrections.get(id)?.values ?? {};
    if (place ? Object.hasOwn(values, field.column) : amendments.has(field.name))
      refuse(`${field.name} is corrected twice.`);
    if (place) corrections.set(id, { ...place, values: { ...values, [field.column]: value(target) } });
    else amendments.set(field.name, value(target));
  };
  for (const pair of amend) {
    const equals = pair.indexOf('=');
    if (equals < 1) throw new ReviewError('invalid-request', `--amend takes FIELD=VALUE, not "${pair}".`);
    add(pair.slice(0, equals), ({ field }) => amendedValue(pair.slice(equals + 1), field));
  }
  for (const name of setNull)
    add(name, ({ field }) =>
      field.type ? SET_NULL : refuse('--set-null is for declared writes. Use --clear on this entry.'),
    );
  for (const name of clear)
    add(name, ({ place }) =>
      place ? refuse('One value of a row cannot be left out. Leave out the row, with --leave-out.') : null,
    );
  return {
    amendments: Object.fromEntries(amendments),
    corrections: [...corrections.values()],
    leaveOut: rowsIn(leaveOut, view),
  };
}
