import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FieldView, StepView } from '../api/types.js';
import { FieldEditor } from '../decide/field-editor.js';
import type { Review } from '../decide/use-review.js';
import { sameJson } from '../text/json-value.js';
import { Text } from '../text/text.js';
import { counted } from '../text/words.js';
import { FieldValue } from './field-value.js';
import { Grade } from './grade.js';

interface ChangesProps {
  readonly review: Review;
  readonly step: Pick<StepView, 'operation' | 'fields'>;
}

function tallyOf(unvouched: number, total: number): string {
  if (unvouched === 0) return 'Every value is vouched for';
  if (unvouched < total) return `Nothing vouches for ${unvouched} of ${counted(total, 'value')}`;
  return `Nothing vouches for ${total === 1 ? 'this value' : 'any of these values'}`;
}

function headingOf({ review: { view }, step }: ChangesProps): string {
  if (step.operation === 'call') return 'What it is given';
  return view.status === 'pending' ? 'What will change' : 'The change';
}

/** The values of one row. */
export function Changes(props: ChangesProps): ReactNode {
  const { view, corrections, faults } = props.review;
  const { operation, fields } = props.step;
  if (fields.length === 0) return null;
  const unvouched = fields.filter((field) => !field.vouchedFor && !corrections.isChanged(field)).length;
  const hasBefore = operation === 'update';
  const isPending = view.status === 'pending';
  // A sentence that fields share is given once.
  const isExplained = (field: FieldView): boolean =>
    !corrections.active && fields.find(({ explanation }) => explanation === field.explanation) === field;
  return (
    <section>
      {view.steps.length < 2 && (
        <div className="section-heading">
          <h3>{headingOf(props)}</h3>
          <p className="graded" data-tone={unvouched > 0 ? 'caution' : 'good'}>
            {tallyOf(unvouched, fields.length)}
          </p>
        </div>
      )}
      <table className="changes" data-has-before={hasBefore}>
        <thead>
          <tr>
            <th scope="col">Field</th>
            {hasBefore && <th scope="col">Before</th>}
            <th scope="col" className="after-heading">
              {hasBefore ? 'After' : 'Value'}
            </th>
            <th scope="col">Where it comes from</th>
          </tr>
        </thead>
        <tbody>
          {fields.map((field) => (
            <tr
              key={field.name}
              data-doubtful={isPending && !field.vouchedFor && !corrections.isChanged(field)}
            >
              <th scope="row">
                <Text>{field.column}</Text>
              </th>
              {hasBefore && (
                <td className="before">
                  <FieldValue field={field} of={field.before} label={field.beforeLabel} />
                  <ArrowRight />
                </td>
              )}
              <td className="after">
                {corrections.active && field.amendable ? (
                  <FieldEditor field={field} corrections={corrections} faults={faults} />
                ) : (
                  <After field={field} hasBefore={hasBefore} />
                )}
                {corrections.active && !field.amendable && <small>Cannot be corrected</small>}
              </td>
              <td className="grade">
                {corrections.isChanged(field) ? (
                  <YourCorrection field={field} />
                ) : (
                  <Grade field={field} isExplained={isExplained(field)} />
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function After({ field, hasBefore }: { field: FieldView; hasBefore: boolean }): ReactNode {
  const { after, afterLabel, before, proposed, cleared, filled } = field;
  if (filled)
    return (
      <span className="aside">
        <Text>{filled}</Text>
      </span>
    );
  return (
    <>
      {cleared ? (
        <span className="absent">left out</span>
      ) : (
        <FieldValue field={field} of={after} label={afterLabel} from={before} />
      )}
      {!cleared && hasBefore && sameJson(before, after) && <small>No change</small>}
      {(cleared || !sameJson(proposed, after)) && (
        <small>
          Proposed as <FieldValue field={field} of={proposed} />
        </small>
      )}
    </>
  );
}

function YourCorrection({ field }: { field: FieldView }): ReactNode {
  return (
    <>
      <span className="graded" data-tone="info">
        Your correction
      </span>
      <small>
        Proposed as <FieldValue field={field} of={field.after} label={field.afterLabel} />
      </small>
    </>
  );
}
