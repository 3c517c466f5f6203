import type { ReactNode } from 'react';
import type { ColumnSummary, FieldView, ReviewView, StepView } from '../../api/types.js';
import { addDecimals, grouped, movement } from '../../text/decimal.js';
import { Text } from '../../text/text.js';
import { counted } from '../../text/words.js';
import { FieldValue } from '../field-value.js';
import { Grade } from '../grade.js';
import { OddRows } from './odd-rows.js';

export type Many = NonNullable<StepView['many']>;

/** With so few rows the table is its own summary. */
export const FEW_ROWS = 10;

function asides({ unchanged, leftOut, corrected }: Many): string {
  const changed = [
    leftOut > 0 && `left out ${counted(leftOut, 'row')}`,
    corrected > 0 && `corrected ${corrected.toLocaleString('en')}`,
  ].filter(Boolean);
  return [
    unchanged > 0 && `The query found ${counted(unchanged, 'more row')} that would not change.`,
    changed.length > 0 && `The reviewer ${changed.join(' and ')}. These figures are from before that.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function Summary({ view, step, many }: { view: ReviewView; step: StepView; many: Many }): ReactNode {
  const aside = asides(many);
  return (
    <section>
      {view.steps.length === 1 && <h3>Summary</h3>}
      {many.columns.length > 0 && (
        <table className="changes" aria-label="Summary">
          <thead>
            <tr>
              <th scope="col">Field</th>
              <th scope="col">What happens</th>
              <th scope="col">Where it comes from</th>
            </tr>
          </thead>
          <tbody>
            {many.columns.map((column) => {
              const field = step.fields.find((each) => each.column === column.name);
              const isExplained =
                step.fields.find((each) => each.explanation === field?.explanation) === field;
              return (
                <tr key={column.name}>
                  <th scope="row">
                    <Text>{column.name}</Text>
                  </th>
                  <td>
                    {field && <Effect column={column} field={field} count={many.count} />}
                    <Sums column={column} currency={field?.type?.currency} />
                  </td>
                  <td className="grade">
                    {field && <Grade field={field} isExplained={isExplained} />}
                    {column.unvouched > 0 && column.unvouched < column.rows && (
                      <small>In {counted(column.unvouched, 'row')}, marked below.</small>
                    )}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
      {aside && <p className="muted">{aside}</p>}
      <OddRows view={view} step={step} many={many} />
      {many.query && (
        <figure className="query">
          <figcaption>
            The agent worked out these rows with a query. You approve the values, not the query.
          </figcaption>
          <pre>
            <Text>{many.query.trim()}</Text>
          </pre>
        </figure>
      )}
    </section>
  );
}

function Effect({
  column,
  field,
  count,
}: {
  column: ColumnSummary;
  field: FieldView;
  count: number;
}): ReactNode {
  const rows = `${column.rows === count && count > 1 ? 'all ' : ''}${counted(column.rows, 'row')}`;
  if (field.filled) return <Text>{field.filled}</Text>;
  if (column.same === undefined) return `Set in ${rows}, to different values`;
  return (
    <>
      <strong>
        <FieldValue field={field} of={column.same} />
      </strong>{' '}
      in {rows}
    </>
  );
}

function Sums({
  column: { sums },
  currency,
}: {
  column: ColumnSummary;
  currency?: string | null;
}): ReactNode {
  if (!sums) return null;
  const { before, after } = sums;
  const difference = before !== null && after !== null && addDecimals(after, before, -1n);
  return (
    <p className="sums">
      Total {difference && `${grouped(before)} → `}
      <strong>
        {grouped(after ?? before ?? '0')}
        {currency && ` ${currency}`}
      </strong>
      {difference && <span className="aside"> ({movement(difference)})</span>}
    </p>
  );
}
