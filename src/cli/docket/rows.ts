import { counted } from '../../common/counted.js';
import type { Json } from '../../common/json.js';
import type { FieldView, StepView } from '../../writes/review/review-view.js';
import type { RowView, StaleRow } from '../../writes/review/set-view.js';
import { showValue } from '../../writes/values/show-value.js';
import { table } from '../terminal.js';
import { fieldValue, keyText, labelled, quotedSql } from './words.js';

export function differencesOf({ missing, changes }: Pick<StaleRow, 'missing' | 'changes'>): string {
  if (missing) return "deleted, or no longer among the proposer's rows";
  const each = changes.map(
    ({ field, expected, found }) => `${field} was ${showValue(expected)} and became ${showValue(found)}`,
  );
  return each.join('; ') || "no longer meets the write's condition";
}

function cellText({ cells, labels }: RowView, field: FieldView, { operation }: StepView): string {
  const cell = cells[field.column];
  if (!cell) return '';
  const shown = (value: Json, side: 'before' | 'after'): string =>
    fieldValue(field, value, labels[field.column]?.[side]);
  const before = operation === 'update' ? `${shown(cell.before, 'before')} -> ` : '';
  const proposed = cell.proposed === undefined ? '' : `, proposed as ${fieldValue(field, cell.proposed)}`;
  return before + shown(cell.after, 'after') + proposed;
}

export function rowsTable(step: StepView, rows: readonly RowView[]): string {
  const fields = step.fields.filter(({ filled }) => !filled);
  const deleted = Object.keys(rows[0]?.deleted ?? {});
  const hasNotes = rows.some(({ leftOut, stale }) => leftOut || stale);
  return table(
    ['ROW', 'WHICH', ...fields.map(({ column }) => column), ...deleted, ...(hasNotes ? ['NOTE'] : [])],
    rows.map((row) => [
      String(row.row),
      [row.label && showValue(row.label), keyText(row.key)].filter(Boolean).join(' '),
      ...fields.map((field) => cellText(row, field, step)),
      ...deleted.map((name) => showValue(row.deleted?.[name] ?? null)),
      ...(hasNotes ? [row.leftOut ? 'left out' : row.stale ? differencesOf(row.stale) : ''] : []),
    ]),
  );
}

export function summaryLines({ many, fields }: StepView): string[] {
  if (!many) return [];
  const { columns, unchanged, leftOut, corrected, query } = many;
  return [
    ...columns.flatMap(({ name, rows, unvouched, same, sums, odd }) => {
      const field = fields.find(({ column }) => column === name);
      const value = field && (field.filled ?? (same === undefined ? 'various' : fieldValue(field, same)));
      return [
        `${unvouched > 0 ? '!' : ' '} ${name}`,
        ...labelled('    after', value && `${value}, in ${counted(rows, 'row')}`),
        ...labelled(
          '    total',
          sums && [sums.before, sums.after].filter((sum) => sum !== null).join(' -> '),
        ),
        ...odd.flatMap(({ row, why }) => labelled('    odd', `row ${row}: ${why}`)),
        ...(field ? [`    ${field.gradeLabel}. ${field.explanation}`] : []),
      ];
    }),
    ...labelled('Unchanged', unchanged > 0 && `${counted(unchanged, 'more row')} of the query, dropped`),
    ...labelled('Left out', leftOut > 0 && counted(leftOut, 'row')),
    ...labelled('Corrected', corrected > 0 && counted(corrected, 'row')),
    ...(query ? ['Query', ...quotedSql(query)] : []),
  ];
}
