import type { ReactNode } from 'react';
import { useSteady } from '../ui/steady.js';

interface ActButtonProps {
  readonly look?: 'primary' | 'danger' | 'quiet';
  readonly keys?: string | undefined;
  readonly disabled?: boolean;
  readonly children: ReactNode;
  onAct(): void;
}

/** It ignores the second half of a double click, which was aimed at whatever stood here before. */
export function ActButton({ look, keys, disabled, children, onAct }: ActButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="button"
      data-look={look}
      aria-disabled={disabled}
      onClick={({ detail }) => detail < 2 && !disabled && onAct()}
    >
      {children}
      {keys && <kbd aria-hidden>{keys}</kbd>}
    </button>
  );
}

/** For an act that a slow second tap must not set off. It waits again whenever `subject` changes. */
export function SteadyButton({ subject = '', ...button }: ActButtonProps & { subject?: string }): ReactNode {
  const { isSteady } = useSteady(subject);
  return <ActButton {...button} disabled={button.disabled || !isSteady} />;
}
