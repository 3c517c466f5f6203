import type { ReactNode } from 'react';
import type { ReviewView } from '../api/types.js';
import { RowName } from '../text/row-name.js';
import { Text } from '../text/text.js';
import { NamedValues, Value } from '../text/value.js';

type Citation = ReviewView['citations'][number];

export function Evidence({ citations }: Pick<ReviewView, 'citations'>): ReactNode {
  if (citations.length === 0) return null;
  return (
    <section>
      <h3>Evidence</h3>
      {citations.map(({ declared, sql, columns, row, rows = [], forRow }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a citation is known by its place
        <div key={index} className="panel">
          <h4>
            <span className="citation-number">{index + 1}</span>
            {declared ? "The contract's look-up found this" : 'The agent points to this'}
            {forRow !== undefined && `, for row ${forRow}`}
          </h4>
          {rows.map((cited) => (
            <CitedRow key={JSON.stringify([cited.table, cited.key])} cited={cited} />
          ))}
          <NamedValues rows={columns.map((name, at) => ({ name, value: <Value of={row[at] ?? null} /> }))} />
          <pre className="muted">
            <Text>{sql.trim()}</Text>
          </pre>
        </div>
      ))}
    </section>
  );
}

function CitedRow({ cited }: { cited: NonNullable<Citation['rows']>[number] }): ReactNode {
  const { table, key, label, owners, isAnothers } = cited;
  return (
    <p className="cited-row" data-tone={isAnothers ? 'bad' : undefined}>
      A row of <RowName label={null} rowKey={key} table={table} />
      {label && (
        <>
          : <RowName label={label} rowKey={null} />
        </>
      )}
      {owners.map((owner, index) => (
        <span key={JSON.stringify([owner.table, owner.key])}>
          {index === 0 ? ', which belongs to ' : ' and '}
          <RowName label={owner.label} rowKey={owner.key} table={owner.table} />
        </span>
      ))}
      .{isAnothers && ' That is not the one that this write changes.'}
    </p>
  );
}
