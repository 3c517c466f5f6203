import { fullName } from '../../sql/catalog.js';
import type { Alert, FiledStep, WriteAttachment } from '../attachment.js';
import { labelsOfField } from '../labels/named-row.js';
import { type Executed, outcomeOf } from '../outcome.js';
import { acceptedCells, rowsValueOf } from '../rows/accepted.js';
import { factsIn } from '../rows/results.js';
import { valuesOf } from '../values/column-spec.js';
import { fieldViews } from './field-views.js';
import type { StepView } from './review-view.js';

/** It does no work for each of many rows. */
export function stepView(view: Executed, attachment: WriteAttachment, step: FiledStep): StepView {
  const { name, description, operation, onlyIf, many, key, row, withheld } = step;
  const { leftOut = [], corrections = {} } = rowsValueOf(view.entry, step) ?? {};
  const created =
    operation === 'create' && !many && view.entry.execution === 'executed'
      ? factsIn(outcomeOf(view))(name, 1)?.key
      : undefined;
  return {
    name,
    description,
    operation,
    table: fullName(step.table),
    key: key.length > 0 ? valuesOf(key) : (created ?? null),
    label: step.notes?.label ?? null,
    fields: fieldViews(view, attachment, step),
    deletedRow: row.map(({ column: { name }, value }) => {
      const label = labelsOfField(step.notes, name).before;
      return { name, value, ...(label !== null && { label }) };
    }),
    withheld: operation === 'delete' ? withheld : [],
    onlyIf,
    many: many && {
      count: many.count,
      unchanged: many.unchanged,
      query: many.query,
      columns: many.columns,
      leftOut: leftOut.length,
      corrected: Object.keys(corrections).length,
    },
  };
}

/** Those that no correction has ended, and that the write has not proved wrong by running. */
export function alertsOf({ entry }: Executed, step: FiledStep): string[] {
  const asProposed = acceptedCells(entry, step).flatMap(({ column, grade }) =>
    grade === 'corrected' ? [] : column.name,
  );
  const stands = ({ kind, fields }: Alert): boolean =>
    !(kind === 'conflict' && entry.execution === 'executed') &&
    (step.many !== null || fields.length === 0 || fields.some((field) => asProposed.includes(field)));
  return (step.alerts ?? []).filter(stands).map(({ text }) => text);
}
