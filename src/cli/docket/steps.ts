import { counted } from '../../common/counted.js';
import type { FieldView, ReviewView, StepView } from '../../writes/review/review-view.js';
import type { RowsPage } from '../../writes/review/set-view.js';
import { showValue } from '../../writes/values/show-value.js';
import { rowsTable, summaryLines } from './rows.js';
import { fieldValue, labelled, rowText } from './words.js';

/** The first rows of each step that has many, by the step's name. */
export type FirstRows = ReadonlyMap<string | null, RowsPage>;

export const stepText = (step: StepView): string =>
  `${step.operation} ${step.many ? `${counted(step.many.count - step.many.leftOut, 'row')} of ${step.table}` : rowText(step)}`;

function fieldLines(field: FieldView, operation: StepView['operation']): string[] {
  const after = field.cleared ? '(not written)' : fieldValue(field, field.after);
  const proposed = fieldValue(field, field.proposed);
  const named = field.cleared ? after : fieldValue(field, field.after, field.afterLabel);
  const queries = field.citations.map((index) => ` [${index + 1}]`).join('');
  return [
    `${field.vouchedFor ? ' ' : '!'} ${field.name}`,
    ...labelled('    before', operation === 'update' && fieldValue(field, field.before, field.beforeLabel)),
    ...labelled('    after', field.filled ?? named),
    ...labelled('    proposed', proposed !== after && proposed),
    `    ${field.gradeLabel}. ${field.explanation}${queries}`,
  ];
}

function oneRowLines({ operation, fields, deletedRow, withheld }: StepView | ReviewView): string[] {
  if (operation !== 'delete') return fields.flatMap((field) => fieldLines(field, operation));
  const width = deletedRow.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  return [
    'The row is DELETED',
    ...deletedRow.map(
      ({ name, value, label }) =>
        `  ${name.padEnd(width)}  ${showValue(value)}${label ? ` (${showValue(label)})` : ''}`,
    ),
    ...withheld.map((name) => `  ${name.padEnd(width)}  (blocked by the contract)`),
  ];
}

function tableLines({ entryId }: ReviewView, step: StepView, page: RowsPage | undefined): string[] {
  if (!step.many) return [];
  const more = step.many.count - (page?.rows.length ?? 0);
  const command = `countersign docket rows ${entryId}${step.name ? ` --step ${step.name}` : ''}`;
  return [
    ...(page ? rowsTable(step, page.rows).split('\n') : []),
    ...(more > 0 ? [`For ${page ? `the other ${counted(more, 'row')}` : 'the rows'}: ${command}`] : []),
  ];
}

/** A section of lines for each step, and one for its table. */
export function stepSections(view: ReviewView, firstRows?: FirstRows): string[][] {
  const { steps } = view;
  if (steps.length === 0) return [oneRowLines(view)];
  return steps.flatMap((step, index) => [
    [
      ...labelled(`Step ${index + 1}`, steps.length > 1 && `${step.name}: ${stepText(step)}`),
      ...labelled('Does', steps.length > 1 && step.description),
      ...labelled('Procedure', step.operation === 'call' && 'What it changes is not shown here.'),
      ...labelled('Only if', step.onlyIf),
      ...(step.many ? summaryLines(step) : oneRowLines(step)),
    ],
    tableLines(view, step, firstRows?.get(step.name)),
  ]);
}
