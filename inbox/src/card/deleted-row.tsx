import type { ReactNode } from 'react';
import type { ReviewView, StepView } from '../api/types.js';
import { NamedValues, Value } from '../text/value.js';

export function DeletedRow({ view, step }: { view: ReviewView; step: StepView }): ReactNode {
  const key = Object.entries(step.key ?? {}).map(([name, value]) => ({ name, value, label: null }));
  const rows = [
    ...[...key, ...step.deletedRow].map(({ name, value, label }) => ({
      name,
      value: <Value of={value} label={label} />,
    })),
    ...step.withheld.map((name) => ({ name, value: <span className="absent">hidden by the contract</span> })),
  ];
  return (
    <section className="panel" data-tone="bad">
      <h3 className="panel-title">
        {view.status === 'pending' ? 'This row will be deleted' : 'The row, as it was'}
      </h3>
      <NamedValues rows={rows} />
    </section>
  );
}
