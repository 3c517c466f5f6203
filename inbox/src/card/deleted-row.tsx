import type { ReactNode } from 'react';
import type { ReviewView } from '../api/types.js';
import { NamedValues, Value } from '../text/value.js';

export function DeletedRow({ view }: { view: ReviewView }): ReactNode {
  const key = Object.entries(view.key ?? {}).map(([name, value]) => ({ name, value }));
  const rows = [
    ...[...key, ...view.deletedRow].map(({ name, value }) => ({ name, value: <Value of={value} /> })),
    ...view.withheld.map((name) => ({ name, value: <span className="absent">hidden by the contract</span> })),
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
