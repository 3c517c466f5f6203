import type { ReactNode } from 'react';
import { revealPlainly } from '../text/reveal.js';

interface ChoiceProps {
  readonly label: string;
  readonly value: string;
  readonly options: readonly (readonly [value: string, label: string])[];
  onChoose(value: string): void;
}

export function Choice({ label, value, options, onChoose }: ChoiceProps): ReactNode {
  return (
    <select aria-label={label} value={value} onChange={({ target }) => onChoose(target.value)}>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {revealPlainly(text)}
        </option>
      ))}
    </select>
  );
}
