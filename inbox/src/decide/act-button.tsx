import type { ReactNode } from 'react';

interface ActButtonProps {
  readonly look?: 'primary' | 'danger' | 'quiet';
  readonly keys?: string;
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
