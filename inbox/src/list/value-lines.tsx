import { ArrowRight, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FieldView, Json, ReviewView, StepView } from '../api/types.js';
import { FieldValue } from '../card/field-value.js';
import { sameJson } from '../text/json-value.js';
import { Text } from '../text/text.js';
import { Value } from '../text/value.js';
import { counted } from '../text/words.js';

const MOST_IN_A_ROW = 3;

interface Line {
  readonly name: string;
  readonly before?: ReactNode;
  readonly after: ReactNode;
  readonly isUnvouched?: boolean;
}

type Step = Pick<StepView, 'operation' | 'fields' | 'deletedRow'> & Partial<Pick<StepView, 'many'>>;

function lineOf(field: FieldView, isUpdate: boolean): Line {
  const { column, before, after, beforeLabel, afterLabel, filled, relative, vouchedFor } = field;
  return {
    name: column,
    before: isUpdate && !relative && <FieldValue field={field} of={before} label={beforeLabel} />,
    after:
      filled === null ? <FieldValue field={field} of={after} label={afterLabel} /> : <Text>{filled}</Text>,
    isUnvouched: !vouchedFor,
  };
}

function linesOf({ operation, fields, deletedRow, many }: Step, isWhole: boolean): Line[] {
  if (many)
    return many.columns.map(({ name, rows, same }) => ({
      name,
      after:
        same === undefined ? (
          `set in ${counted(rows, 'row')}`
        ) : (
          <Same field={fields.find(({ column }) => column === name)} value={same} />
        ),
    }));
  const isUpdate = operation === 'update';
  const isTelling = ({ before, after, filled }: FieldView): boolean =>
    filled === null && !(isUpdate && sameJson(before, after));
  return [
    ...fields
      .filter((field) => !field.cleared && (isWhole || isTelling(field)))
      .map((field) => lineOf(field, isUpdate)),
    ...deletedRow.map(({ name, value, label }) => ({
      name,
      after: label ? <Text>{label}</Text> : <Value of={value} />,
    })),
  ];
}

const Same = ({ field, value }: { field: FieldView | undefined; value: Json }): ReactNode =>
  field ? <FieldValue field={field} of={value} /> : <Value of={value} />;

/** What an entry writes: all of it, or the first few values for a row of the list. */
export function ValueLines({ view, isWhole = false }: { view: ReviewView; isWhole?: boolean }): ReactNode {
  // A host's own entry has no steps.
  const steps: readonly Step[] = view.steps.length > 0 ? view.steps : [view];
  const lines = steps.flatMap((step) => linesOf(step, isWhole));
  const shown = isWhole || lines.length <= MOST_IN_A_ROW ? lines : lines.slice(0, MOST_IN_A_ROW - 1);
  if (lines.length === 0) return null;
  return (
    <span className="value-lines" data-whole={isWhole}>
      {shown.map(({ name, before, after, isUnvouched }, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two steps can share a column's name, and lines never move
        <span key={place} className="value-line">
          <span>
            <Text>{name}</Text>
          </span>
          <span className="value-change">
            {before && (
              <>
                <span className="was">{before}</span>
                <ArrowRight aria-label="becomes" />
              </>
            )}
            <span className="becomes">{after}</span>
            {isWhole && isUnvouched && (
              <span className="graded" data-tone="caution">
                <TriangleAlert />
                Unverified
              </span>
            )}
          </span>
        </span>
      ))}
      {shown.length < lines.length && <span className="more">and {lines.length - shown.length} more</span>}
    </span>
  );
}
