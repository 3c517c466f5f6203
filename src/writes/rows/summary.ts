// What a card says of many rows. It is worked out once, at filing.
import { UnfitValue } from '../../codecs/codec.js';
import type { Json } from '../../common/json.js';
import { sha256 } from '../../protocol/canonical.js';
import { type FiledStep, type ManyRows, ruleOf } from '../attachment.js';
import type { ColumnSummary, Grade } from '../review/set-view.js';
import { numberIn, resultOf, sumOf } from '../values/amounts.js';
import { type Cell, type ColumnSpec, valuesOf } from '../values/column-spec.js';
import { sameValue, tryNormalise } from '../values/normalise.js';
import { oddRows, type Placed } from './odd-rows.js';
import { isFilledLater, type Row } from './row.js';

export const isVouchedFor = (grade: Grade): boolean => grade !== 'agent' && grade !== 'query';

const totalOf = (values: readonly Json[], column: ColumnSpec): string =>
  sumOf(
    values.flatMap((value) => numberIn(value, column) ?? []),
    column.type.scale,
  );

function ofField(filed: FiledStep, column: ColumnSpec, rows: readonly Row[]): ColumnSummary {
  const { name } = column;
  const { relative } = ruleOf(filed, name);
  const placed = rows.flatMap(({ number: row, cells }): Placed[] => {
    const cell = cells.find((each) => each.column.name === name);
    if (!cell) return [];
    const after = relative ? resultOf(cell.previous, cell.value, column) : cell.value;
    return [{ row, cell, after: after instanceof UnfitValue ? null : after }];
  });
  const first = placed[0]?.cell.value ?? null;
  const isQuantity = filed.quantities.includes(column.stored) && !isFilledLater(filed, name);
  const sums = isQuantity && {
    before:
      filed.operation === 'create'
        ? null
        : totalOf(
            placed.map(({ cell }) => cell.previous),
            column,
          ),
    after: totalOf(
      placed.map(({ after }) => after),
      column,
    ),
  };
  return {
    name,
    rows: placed.length,
    unvouched: placed.filter(({ cell }) => !isVouchedFor(cell.grade)).length,
    ...(placed.every(({ cell }) => sameValue(cell.value, first)) && { same: first }),
    ...(sums && { sums }),
    odd: oddRows(placed, isQuantity),
  };
}

function ofDeleted({ rowColumns, quantities }: FiledStep, rows: readonly Row[]): ColumnSummary[] {
  return rowColumns.flatMap((column, index) => {
    if (!quantities.includes(column.stored)) return [];
    const before = totalOf(
      rows.map(({ held }) => held[index]?.value ?? null),
      column,
    );
    return [{ name: column.name, rows: rows.length, unvouched: 0, sums: { before, after: null }, odd: [] }];
  });
}

/** The values that an undo of the row would put back as they were. */
export function oldCells(
  filed: FiledStep,
  { key, held, cells }: Pick<Row, 'key' | 'held' | 'cells'>,
): Cell[] {
  if (filed.operation === 'delete') return [...key, ...held].filter(({ column }) => !column.computed);
  return filed.operation === 'update'
    ? cells.map(({ column, previous }) => ({ column, value: previous }))
    : [];
}

export function whyUnrestorable(
  filed: FiledStep,
  rows: readonly Pick<Row, 'key' | 'held' | 'cells'>[],
): string | null {
  for (const row of rows)
    for (const { column, value } of oldCells(filed, row)) {
      const normal = tryNormalise(value, column);
      if (normal instanceof UnfitValue)
        return `The old value cannot be written back exactly: ${column.name} ${normal.message}.`;
    }
  return null;
}

export type Origin = Pick<ManyRows, 'query' | 'unchanged' | 'vouchers'>;

export const LISTED: Origin = { query: null, unchanged: 0, vouchers: [] };

export function summaryOf(filed: FiledStep, rows: readonly Row[], origin: Origin): ManyRows {
  const likeness = rows.map(({ key, cells }) => JSON.stringify([valuesOf(key), valuesOf(cells)])).sort();
  return {
    ...origin,
    count: rows.length,
    columns:
      filed.operation === 'delete'
        ? ofDeleted(filed, rows)
        : filed.fields.map((column) => ofField(filed, column, rows)),
    likeness: sha256(likeness.join('\n')),
    unrestorable: whyUnrestorable(filed, rows),
  };
}
