import { TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FieldView, RowView, StepView } from '../../api/types.js';
import { cellField } from '../../decide/edited-field.js';
import { FieldEditor } from '../../decide/field-editor.js';
import type { Review } from '../../decide/use-review.js';
import { RowName } from '../../text/row-name.js';
import { Text } from '../../text/text.js';
import { Value } from '../../text/value.js';
import { FieldValue } from '../field-value.js';
import { Differences } from '../stale-rows.js';
import { CellChange } from './cell-change.js';

interface RowProps {
  readonly review: Review;
  readonly step: StepView;
  readonly row: RowView;
}

/** The columns that differ from row to row. One that the gateway fills is told once, in the summary. */
export const tableFields = ({ fields }: StepView): FieldView[] => fields.filter(({ filled }) => !filled);

export function Row(props: RowProps): ReactNode {
  const { review, step, row } = props;
  const { corrections, view, now } = review;
  const [isOpened, setOpened] = useState(false);
  const isLeftOut = row.leftOut || corrections.leftOut.has(row.row);
  const stale = row.stale ?? now?.stale.find((each) => each.step === step.name && each.row === row.row);
  const fields = tableFields(step);
  const canEdit = corrections.active && !isLeftOut && fields.some(({ amendable }) => amendable);
  return (
    <tr data-left-out={isLeftOut} data-stale={Boolean(stale)}>
      <th scope="row">
        <span className="row-number">{row.row.toLocaleString('en')}</span>
        <div>
          <RowName label={row.label} rowKey={row.key} />
          {isLeftOut && <small>Left out</small>}
          {stale && (
            <small className="stale">
              <Differences of={stale} tense={row.stale ? 'had become' : 'is now'} />
            </small>
          )}
        </div>
      </th>
      {fields.map((field) => (
        <td key={field.name}>
          <small className="column-name">
            <Text>{field.column}</Text>
          </small>
          <Cell {...props} field={field} isOpened={isOpened} canEdit={canEdit} />
        </td>
      ))}
      {Object.entries(row.deleted ?? {}).map(([name, value]) => (
        <td key={name}>
          <small className="column-name">
            <Text>{name}</Text>
          </small>
          <Value of={value} />
        </td>
      ))}
      {corrections.active && (
        <td className="row-actions">
          {canEdit && !isOpened && (
            <button
              type="button"
              className="link"
              aria-label={`Edit row ${row.row}`}
              onClick={() => setOpened(true)}
            >
              Edit
            </button>
          )}
          {view.steps.length === 1 && (
            <label>
              <input
                type="checkbox"
                aria-label={`Leave out row ${row.row}`}
                checked={isLeftOut}
                onChange={({ target }) => corrections.leaveOut([row], target.checked)}
              />
              Leave out
            </label>
          )}
        </td>
      )}
    </tr>
  );
}

function Cell(props: RowProps & { field: FieldView; isOpened: boolean; canEdit: boolean }): ReactNode {
  const { review, step, row, field, isOpened, canEdit } = props;
  const cell = row.cells[field.column];
  const edited = cell && field.amendable && canEdit ? cellField(step, row, field, cell) : null;
  if (edited && (isOpened || review.corrections.isChanged(edited)))
    return (
      <>
        {step.operation === 'update' && (
          <span className="before">
            <FieldValue field={field} of={edited.before} /> →
          </span>
        )}
        <FieldEditor field={edited} corrections={review.corrections} faults={review.faults} />
      </>
    );
  const column = step.many?.columns.find(({ name }) => name === field.column);
  const isExceptional = cell?.grade === 'agent' && column && column.unvouched < column.rows;
  return (
    <>
      <CellChange step={step} row={row} field={field} />
      {isExceptional && (
        <small className="graded" data-tone="caution">
          <TriangleAlert /> Unverified
        </small>
      )}
      {cell?.proposed !== undefined && (
        <small>
          Corrected by a reviewer. Proposed as <FieldValue field={field} of={cell.proposed} />
        </small>
      )}
    </>
  );
}
