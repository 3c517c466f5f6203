import { UnfitValue } from '../../codecs/codec.js';
import { isPlainObject } from '../../common/json.js';
import type { Access } from '../../policy/access.js';
import type { FieldRule } from '../attachment.js';
import { type BoundStep, findNamed, isFilled, mayRead } from '../declarations/bound-write.js';
import { NONE, type RowCell } from '../rows/row.js';
import { type Cell, type ColumnSpec, specOf } from '../values/column-spec.js';
import { fieldValue } from '../values/field-value.js';
import { showBriefly } from '../values/show-value.js';
import { WriteRefusal } from '../write-refusal.js';
import type { Faults } from './faults.js';
import { leftOutWarnings, withNulls } from './set-null.js';

export const MOST_CITATIONS = 20;

export interface RowRequest {
  readonly key?: unknown;
  readonly values?: unknown;
  readonly set_null?: unknown;
  readonly expect?: unknown;
  readonly evidence?: unknown;
}

export interface GivenRow {
  readonly number: number;
  readonly key: readonly Cell[];
  readonly values: readonly Cell[];
  readonly expect: readonly Cell[];
  readonly evidence: readonly string[];
  readonly warnings: readonly string[];
  /** By field: what vouches for a value, where that is known already. */
  readonly vouched?: ReadonlyMap<string, Pick<RowCell, 'grade' | 'claim'>> | undefined;
}

export interface Reading {
  readonly access: Access;
  readonly faults: Faults;
  readonly numbersMayBeRounded?: boolean | undefined;
}

interface Slot {
  readonly column: ColumnSpec;
  readonly rule: FieldRule;
}

function entriesOf(map: unknown, part: string): [string, unknown][] {
  if (map === undefined || map === null) return [];
  if (isPlainObject(map)) return Object.entries(map).filter(([, value]) => value !== undefined);
  throw new WriteRefusal('error', 'invalid-arguments', `"${part}" must be an object, by column name.`);
}

function textsOf(list: unknown, part: string, most = Number.POSITIVE_INFINITY): readonly string[] {
  if (list === undefined || list === null) return NONE;
  if (Array.isArray(list) && list.length <= most && list.every((each) => typeof each === 'string'))
    return list;
  const limit = Number.isFinite(most) ? ` at most ${most}` : '';
  throw new WriteRefusal('error', 'invalid-arguments', `"${part}" must be a list of${limit} texts.`);
}

/** The columns that `expect` may name: those of a row that exists, which the caller reads unmasked. */
export function expectable({ key, table, fields }: BoundStep, access: Access): ColumnSpec[] {
  const dialect = key[0]?.dialect;
  if (!dialect) return [];
  return table.columns
    .filter(({ name, type }) => mayRead(access, table, name) && (type.family !== 'other' || type.element))
    .map(
      (column) =>
        fields.find((field) => field.column.stored === column.name)?.column ?? specOf(column, dialect),
    );
}

const slotsOf = (columns: readonly ColumnSpec[]): Slot[] => columns.map((column) => ({ column, rule: {} }));

type Part = 'key' | 'values' | 'expect';

const known = new WeakMap<Reading, Map<BoundStep, Partial<Record<Part, readonly Slot[]>>>>();

/** Worked out once for all of a step's rows, and only for a part that one of them has. */
function slotsIn(part: Part, step: BoundStep, reading: Reading): readonly Slot[] {
  if (part === 'values') return step.fields;
  const steps = known.get(reading) ?? new Map();
  const parts = steps.get(step) ?? {};
  if (!parts[part]) {
    parts[part] = slotsOf(part === 'key' ? step.key : expectable(step, reading.access));
    known.set(reading, steps.set(step, parts));
  }
  return parts[part];
}

/** The row's values in their normal forms and in declared order. Those that are unfit go to `faults`. */
export function readRow(step: BoundStep, request: RowRequest, number: number, reading: Reading): GivenRow {
  const fault = (field: string, message: string): void =>
    reading.faults.add({ step: step.declaration.name, row: number, field, code: 'invalid-value', message });

  function cellsIn(part: Part, entries: readonly [string, unknown][]): readonly Cell[] {
    if (entries.length === 0 && part !== 'key') return NONE;
    const slots = slotsIn(part, step, reading);
    const given = new Map<Slot, unknown>();
    for (const [name, value] of entries) {
      const slot =
        slots.find(({ column }) => column.name === name) ??
        findNamed(slots, name, ({ column }) => column.name);
      if (!slot) {
        const takes = slots.flatMap(({ column, rule }) => (isFilled(rule) ? [] : column.name)).join(', ');
        fault(name, `${showBriefly(name)} does not belong in "${part}", which takes ${takes || 'nothing'}.`);
      } else if (isFilled(slot.rule))
        fault(slot.column.name, `${slot.column.name} is set by the contract. Leave it out.`);
      else if (given.has(slot)) fault(slot.column.name, `${slot.column.name} is given twice.`);
      // A strict client sends null for what it expects nothing of.
      else if (part !== 'expect' || value !== null || (slot.column.nullable && setNull === undefined))
        given.set(slot, value);
    }
    return slots.flatMap((slot) => {
      const { column, rule } = slot;
      if (part === 'key' && !given.has(slot)) fault(column.name, `"key" needs ${column.name}.`);
      if (!given.has(slot)) return [];
      const value = fieldValue(given.get(slot), column, rule, reading.numbersMayBeRounded);
      if (!(value instanceof UnfitValue)) return [{ column, value }];
      fault(column.name, `${part === 'expect' ? 'In "expect", ' : ''}${column.name} ${value.message}.`);
      return [];
    });
  }

  const setNull = request.set_null === undefined ? undefined : textsOf(request.set_null, 'set_null');
  const key = entriesOf(request.key, 'key');
  const values = entriesOf(withNulls(request.values, setNull), 'values');
  const isNew = step.key.length === 0;
  return {
    number,
    key: isNew ? NONE : cellsIn('key', key),
    values: cellsIn('values', isNew ? [...key, ...values] : values),
    expect: cellsIn('expect', entriesOf(request.expect, 'expect')),
    evidence: textsOf(request.evidence, 'evidence', MOST_CITATIONS),
    warnings: leftOutWarnings(request.values, setNull),
  };
}
