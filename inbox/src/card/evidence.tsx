import type { ReactNode } from 'react';
import type { ReviewView } from '../api/types.js';
import { Text } from '../text/text.js';
import { NamedValues, Value } from '../text/value.js';

export function Evidence({ citations }: Pick<ReviewView, 'citations'>): ReactNode {
  if (citations.length === 0) return null;
  return (
    <section>
      <h3>Evidence</h3>
      {citations.map(({ declared, sql, columns, row }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a citation is known by its place
        <div key={index} className="panel">
          <h4>
            <span className="citation-number">{index + 1}</span>
            {declared ? "The contract's look-up found this row" : "The agent's query found this row"}
          </h4>
          <NamedValues rows={columns.map((name, at) => ({ name, value: <Value of={row[at] ?? null} /> }))} />
          <pre>
            <Text>{sql.trim()}</Text>
          </pre>
        </div>
      ))}
    </section>
  );
}
