import { type ReactNode, useState } from 'react';

const FIRST_SHOWN = 5;

export interface Ranked {
  readonly key: string;
  readonly name: ReactNode;
  readonly count: number;
  readonly tone: 'info' | 'caution' | 'bad';
  readonly note: ReactNode;
}

/** Bars, the longest first. `unit` follows each count for a screen reader. */
export function Ranking(props: { label: string; unit: string; items: readonly Ranked[] }): ReactNode {
  const { label, unit, items } = props;
  const [isWhole, setWhole] = useState(false);
  const most = items[0]?.count ?? 1;
  return (
    <>
      <ul className="rows ranking" aria-label={label}>
        {(isWhole ? items : items.slice(0, FIRST_SHOWN)).map(({ key, name, count, tone, note }) => (
          <li key={key} data-tone={tone}>
            <span>{name}</span>
            <strong>
              {count.toLocaleString('en')}
              <span className="for-readers"> {unit}</span>
            </strong>
            <span className="bar" style={{ width: `${(count / most) * 100}%` }} />
            <p className="muted">{note}</p>
          </li>
        ))}
      </ul>
      {items.length > FIRST_SHOWN && (
        <button type="button" className="button" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? 'Show fewer' : `Show all ${items.length}`}
        </button>
      )}
    </>
  );
}
