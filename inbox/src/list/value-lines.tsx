import { ArrowRight, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FieldView, ReviewView } from '../api/types.js';
import { sameJson } from '../text/json-value.js';
import { Text } from '../text/text.js';
import { Value } from '../text/value.js';

const MOST_IN_A_ROW = 3;

interface Line {
  readonly name: string;
  readonly before?: ReactNode;
  readonly after: ReactNode;
  readonly isUnvouched?: boolean;
}

function lineOf(field: FieldView, hasBefore: boolean): Line {
  const { name, before, after, type, vouchedFor } = field;
  return {
    name,
    before: hasBefore && <Value of={before} type={type} />,
    after: <Value of={after} type={type} />,
    isUnvouched: !vouchedFor,
  };
}

function linesOf({ operation, fields, deletedRow }: ReviewView, isWhole: boolean): Line[] {
  const hasBefore = operation === 'update';
  const isChange = ({ before, after }: FieldView): boolean => !hasBefore || !sameJson(before, after);
  const written = fields.filter((field) => !field.cleared && (isWhole || isChange(field)));
  return [
    ...written.map((field) => lineOf(field, hasBefore)),
    ...deletedRow.map(({ name, value }) => ({ name, after: <Value of={value} /> })),
  ];
}

/** What an entry writes: all of it, or the first few values for a row of the list. */
export function ValueLines({ view, isWhole = false }: { view: ReviewView; isWhole?: boolean }): ReactNode {
  const lines = linesOf(view, isWhole);
  const shown = isWhole || lines.length <= MOST_IN_A_ROW ? lines : lines.slice(0, MOST_IN_A_ROW - 1);
  if (lines.length === 0) return null;
  return (
    <span className="value-lines" data-whole={isWhole}>
      {shown.map(({ name, before, after, isUnvouched }) => (
        <span key={name} className="value-line">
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
