import type { ReactNode } from 'react';
import { useRows } from '../../api/rows.js';
import type { ReviewView, RowsSummary, StepView } from '../../api/types.js';
import { RowName } from '../../text/row-name.js';
import { Text } from '../../text/text.js';
import { counted } from '../../text/words.js';
import { Notice } from '../../ui/tone.js';
import { CellChange } from './cell-change.js';

export const oddRowsOf = ({ columns }: RowsSummary): number[] => [
  ...new Set(columns.flatMap(({ odd }) => odd.map(({ row }) => row))),
];

export function OddRows({
  view,
  step,
  many,
}: {
  view: ReviewView;
  step: StepView;
  many: RowsSummary;
}): ReactNode {
  const numbers = oddRowsOf(many);
  const found = useRows(view, step, { rows: numbers, limit: numbers.length }).data?.rows;
  if (numbers.length === 0) return null;
  return (
    <Notice
      tone="caution"
      title={`${counted(numbers.length, 'row')} ${numbers.length > 1 ? 'stand' : 'stands'} out`}
    >
      {many.columns.flatMap(({ name, odd }) =>
        odd.map(({ row: number, why }) => {
          const row = found?.find((each) => each.row === number);
          const field = step.fields.find(({ column }) => column === name);
          return (
            <p key={`${number} ${name}`}>
              {row?.key ? <RowName label={row.label} rowKey={row.key} /> : `Row ${number}`}:{' '}
              <Text>{name}</Text> {row && field && <CellChange step={step} row={row} field={field} />}
              {'. '}
              <Text>{why}</Text>
            </p>
          );
        }),
      )}
    </Notice>
  );
}
