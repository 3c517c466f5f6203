import { fullName } from '../../sql/catalog.js';
import type { FiledStep, WriteAttachment } from '../attachment.js';
import { type Executed, outcomeOf } from '../outcome.js';
import { rowsValueOf } from '../rows/accepted.js';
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
    fields: fieldViews(view, attachment, step),
    deletedRow: row.map(({ column, value }) => ({ name: column.name, value })),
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
