import type { ReactNode } from 'react';

const MOST_LABELLED = 7;

export interface Column {
  readonly label: string;
  readonly count: number;
}

interface ColumnsProps {
  readonly title: string;
  readonly tone: 'info' | 'caution';
  readonly columns: readonly Column[];
}

/** A column chart that is a list underneath, so that a screen reader gets each figure. */
export function Columns({ title, tone, columns }: ColumnsProps): ReactNode {
  const most = Math.max(...columns.map(({ count }) => count));
  const isDense = columns.length > MOST_LABELLED;
  return (
    <figure className="plot columns" data-tone={tone} data-dense={isDense}>
      <figcaption>
        {title}
        {isDense && most > 0 && <span className="muted">Highest: {most.toLocaleString('en')}</span>}
      </figcaption>
      <ul aria-label={title}>
        {columns.map(({ label, count }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: an hour's label repeats when the clocks go back.
          <li key={place} title={`${label}: ${count.toLocaleString('en')}`}>
            <span className={isDense ? 'for-readers' : 'column-label'}>{label}</span>
            <span className="column-room">
              <span className={isDense ? 'for-readers' : 'column-count'}>{count.toLocaleString('en')}</span>
              {count > 0 && <span className="column" style={{ height: `${(count / most) * 100}px` }} />}
            </span>
          </li>
        ))}
      </ul>
      {isDense && (
        <p className="column-ends" aria-hidden>
          <span>{columns[0]?.label}</span>
          <span>{columns[Math.floor(columns.length / 2)]?.label}</span>
          <span>{columns.at(-1)?.label}</span>
        </p>
      )}
    </figure>
  );
}
