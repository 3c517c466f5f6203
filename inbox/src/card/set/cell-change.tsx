import type { ReactNode } from 'react';
import type { FieldView, RowView, StepView } from '../../api/types.js';
import { sameJson } from '../../text/json-value.js';
import { FieldValue } from '../field-value.js';

/** One value of one row, before and after. */
export function CellChange({
  step,
  row,
  field,
}: {
  step: StepView;
  row: RowView;
  field: FieldView;
}): ReactNode {
  const cell = row.cells[field.column];
  const isUpdate = step.operation === 'update';
  if (!cell) return <span className="absent">{isUpdate ? 'not changed' : 'not given'}</span>;
  const labels = row.labels[field.column];
  const isSame = isUpdate && sameJson(cell.before, cell.after);
  return (
    <span className="cell-change">
      {isUpdate && !isSame && (
        <>
          <span className="before">
            <FieldValue field={field} of={cell.before} label={labels?.before} />
          </span>
          <span className="muted"> → </span>
        </>
      )}
      <span className={isSame ? 'before' : 'after'}>
        <FieldValue field={field} of={cell.after} label={labels?.after} from={cell.before} />
      </span>
      {isSame && <span className="aside"> (no change)</span>}
    </span>
  );
}
