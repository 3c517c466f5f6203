import { ArrowRight, Check, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FieldView, ReviewView } from '../api/types.js';
import { FieldEditor } from '../decide/field-editor.js';
import type { Corrections } from '../decide/use-corrections.js';
import { sameJson } from '../text/json-value.js';
import { Text } from '../text/text.js';
import { Value } from '../text/value.js';
import { counted } from '../text/words.js';
import { unvouchedCount } from './standing.js';

interface ChangesProps {
  readonly view: ReviewView;
  readonly corrections: Corrections;
  readonly faults: readonly string[];
}

function tallyOf(unvouched: number, total: number): string {
  if (unvouched === 0) return 'Every value is vouched for';
  if (unvouched < total) return `Nothing vouches for ${unvouched} of ${counted(total, 'value')}`;
  return `Nothing vouches for ${total === 1 ? 'this value' : 'any of these values'}`;
}

export function Changes({ view, corrections, faults }: ChangesProps): ReactNode {
  const unvouched = unvouchedCount({ fields: view.fields.filter((field) => !corrections.isChanged(field)) });
  const hasBefore = view.operation !== 'create';
  const isPending = view.status === 'pending';
  // A sentence that fields share is given once.
  const isExplained = (field: FieldView): boolean =>
    !corrections.active && view.fields.find(({ explanation }) => explanation === field.explanation) === field;
  return (
    <section>
      <div className="section-heading">
        <h3>{isPending ? 'What will change' : 'The change'}</h3>
        <p className="graded" data-tone={unvouched > 0 ? 'caution' : 'good'}>
          {tallyOf(unvouched, view.fields.length)}
        </p>
      </div>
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
          {view.fields.map((field) => (
            <tr
              key={field.name}
              data-doubtful={isPending && !field.vouchedFor && !corrections.isChanged(field)}
            >
              <th scope="row">
                <Text>{field.name}</Text>
              </th>
              {hasBefore && (
                <td className="before">
                  <Value of={field.before} type={field.type} />
                  <ArrowRight />
                </td>
              )}
              <td className="after">
                {corrections.active && field.amendable ? (
                  <FieldEditor
                    field={field}
                    corrections={corrections}
                    fault={faults.find((fault) => fault.startsWith(`${field.name} `))}
                  />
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
  const { after, before, proposed, cleared, type } = field;
  return (
    <>
      {cleared ? <span className="absent">left out</span> : <Value of={after} type={type} />}
      {!cleared && hasBefore && sameJson(before, after) && <small>No change</small>}
      {(cleared || !sameJson(proposed, after)) && (
        <small>
          Proposed as <Value of={proposed} type={type} />
        </small>
      )}
    </>
  );
}

function Grade({ field, isExplained }: { field: FieldView; isExplained: boolean }): ReactNode {
  return (
    <>
      <span className="graded" data-tone={field.vouchedFor ? 'good' : 'caution'}>
        {field.vouchedFor ? <Check /> : <TriangleAlert />}
        {field.gradeLabel}
        {field.citations.map((index) => (
          <span key={index} className="citation-number" title={`Evidence ${index + 1}, below`}>
            {index + 1}
          </span>
        ))}
      </span>
      {isExplained && (
        <small>
          <Text>{field.explanation}</Text>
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
        Proposed as <Value of={field.after} type={field.type} />
      </small>
    </>
  );
}
