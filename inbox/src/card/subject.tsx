import type { ReactNode } from 'react';
import type { ReviewView, StepView } from '../api/types.js';
import { RowName } from '../text/row-name.js';
import { Text } from '../text/text.js';
import { counted, tableName, titleOf } from '../text/words.js';

const ONE_ROW = { create: 'New row in', update: 'Change to', delete: 'Delete from', call: 'Runs' } as const;

const MANY_ROWS: Record<StepView['operation'], (count: number) => string> = {
  create: (count) => `${counted(count, 'new row')} in`,
  update: (count) => `Change to ${counted(count, 'row')} of`,
  delete: (count) => `Delete ${counted(count, 'row')} from`,
  call: (count) => `${counted(count, 'run')} of`,
};

export const headlineOf = ({ write, links }: ReviewView): string =>
  links.undoes ? `Undo: ${titleOf(write)}` : titleOf(write);

/** As approved, or as proposed until then. */
export const rowCountOf = (steps: readonly StepView[]): number =>
  steps.reduce((sum, { many }) => sum + (many ? many.count - many.leftOut : 1), 0);

export const deletesRows = ({ operation, steps }: ReviewView): boolean =>
  operation === 'delete' || steps.some((step) => step.operation === 'delete');

type Target = Pick<StepView, 'operation' | 'table' | 'key' | 'label'> & Partial<Pick<StepView, 'many'>>;

/** What one step does, and to whom. */
export function StepSubject({ step: { operation, table, key, label, many } }: { step: Target }): ReactNode {
  const one = operation === 'delete' && label ? 'Delete' : ONE_ROW[operation];
  return (
    <>
      <span data-operation={operation}>{many ? MANY_ROWS[operation](many.count - many.leftOut) : one}</span>{' '}
      <RowName label={operation === 'create' ? null : label} rowKey={key} table={table} />
    </>
  );
}

/** The rows that an entry is about. */
export function Subject({ view }: { view: ReviewView }): ReactNode {
  const { isSet, steps } = view;
  const tables = [...new Set(steps.map(({ table }) => tableName(table)))];
  return (
    <span className="subject">
      {steps.length > 1 ? (
        <>
          {counted(steps.length, 'step')} in <Text>{tables.join(', ')}</Text>
          {deletesRows(view) && <span data-operation="delete">, with a deletion</span>}
        </>
      ) : (
        <StepSubject step={(isSet && steps[0]) || view} />
      )}
    </span>
  );
}
