import { type ReactNode, useEffect, useEffectEvent, useId, useState } from 'react';

const PAUSE_MS = 300;

interface FilterFieldProps {
  readonly label: string;
  readonly type?: 'search' | 'date' | 'datetime-local';
  /** With none, the label is shown. */
  readonly placeholder?: string;
  /** Suggestions. Any other text will do too. */
  readonly known?: readonly (string | null)[];
  readonly value: string;
  onChoose(value: string): void;
}

/** It takes effect when the typing pauses, or at once on Enter. */
export function FilterField(props: FilterFieldProps): ReactNode {
  const { label, type = 'search', placeholder, known, value, onChoose } = props;
  const [typed, setTyped] = useState(value);
  const [chosen, setChosen] = useState(value);
  if (value !== chosen) {
    setChosen(value);
    if (value !== typed.trim()) setTyped(value);
  }
  const choose = (): void => {
    // A year passes through 0002 and 0020 as it is typed.
    const isWhole = type === 'search' || !typed.startsWith('0');
    if (isWhole && typed.trim() !== value) onChoose(typed.trim());
  };
  const onPause = useEffectEvent(choose);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each key starts the pause again
  useEffect(() => {
    const timer = setTimeout(onPause, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const listId = useId();
  return (
    <label className="filter-field" data-type={type}>
      <span className={placeholder ? 'for-readers' : undefined}>{label}</span>
      <input
        type={type}
        placeholder={placeholder}
        list={known && listId}
        max={type === 'date' ? '9998-12-31' : type === 'search' ? undefined : '9998-12-31T23:59'}
        value={typed}
        onKeyDown={({ key }) => key === 'Enter' && choose()}
        onChange={({ target }) => setTyped(target.value)}
      />
      {known && (
        <datalist id={listId}>
          {distinct(known).map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      )}
    </label>
  );
}

export const distinct = (names: readonly (string | null)[]): string[] =>
  [...new Set(names.flatMap((name) => name || []))].sort();
