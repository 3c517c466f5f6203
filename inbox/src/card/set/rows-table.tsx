import { type ReactNode, useState } from 'react';
import { PAGE_SIZE, useRows } from '../../api/rows.js';
import type { RowsQuery, StepView } from '../../api/types.js';
import type { Review } from '../../decide/use-review.js';
import { Text } from '../../text/text.js';
import { Waiting } from '../../ui/states.js';
import { Pager } from './pager.js';
import { Row, tableFields } from './row.js';
import { RowTools } from './row-tools.js';
import type { Many } from './summary.js';

/** One page at a time, searched by the server, so that the size of the set costs the page nothing. */
export function RowsTable({ review, step, many }: { review: Review; step: StepView; many: Many }): ReactNode {
  const { view, corrections } = review;
  const [filter, setFilter] = useState<RowsQuery>({});
  const [offset, setOffset] = useState(0);
  const query = useRows(view, step, { ...filter, offset });
  const page = query.data;
  const columns = [
    ...tableFields(step).map(({ column }) => column),
    ...Object.keys(page?.rows[0]?.deleted ?? {}),
  ];
  const narrow = (next: RowsQuery): void => {
    setFilter(next);
    setOffset(0);
  };
  return (
    <section>
      <RowTools
        {...{ review, step, many, filter, narrow }}
        total={query.isPlaceholderData ? undefined : page?.total}
      />
      {(!page || query.isError) && <Waiting query={query} what="the rows" />}
      {page?.total === 0 && <p className="no-rows">No row matches.</p>}
      {page && page.total > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls when it is wide
        <div className="rows" tabIndex={0} aria-busy={query.isPlaceholderData}>
          <table aria-label="Rows">
            <thead>
              <tr>
                <th scope="col">Row</th>
                {columns.map((name) => (
                  <th key={name} scope="col">
                    <Text>{name}</Text>
                  </th>
                ))}
                {corrections.active && (
                  <th scope="col">
                    <span className="for-readers">Your corrections</span>
                  </th>
                )}
              </tr>
            </thead>
            <tbody>
              {page.rows.map((row) => (
                <Row key={row.row} review={review} step={step} row={row} />
              ))}
            </tbody>
          </table>
        </div>
      )}
      {page && page.total > PAGE_SIZE && <Pager offset={offset} total={page.total} onMove={setOffset} />}
      {step.operation === 'delete' && step.withheld.length > 0 && (
        <p className="muted">
          The contract hides <Text>{step.withheld.join(', ')}</Text>.
        </p>
      )}
    </section>
  );
}
