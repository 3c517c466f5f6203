import type { CellView, FieldView, RowView, StepView } from '../api/types.js';

/** What an input corrects: a field, or one value of a step's many rows. */
export interface EditedField extends FieldView {
  readonly place?: { readonly step: string | null; readonly row: number; readonly label: string | null };
}

export function cellField(
  step: StepView,
  { row, label }: RowView,
  field: FieldView,
  cell: CellView,
): EditedField {
  return {
    ...field,
    name: `${field.name} in row ${row}`,
    before: cell.before,
    after: cell.after,
    cleared: false,
    place: { step: step.name, row, label },
  };
}
