import { type ReactNode, useId } from 'react';
import { useCovering } from './steady.js';

const showModal = (dialog: HTMLDialogElement | null): void => dialog?.showModal();

/** The browser traps the focus, closes it on Escape, and puts the focus back. */
export function Dialog(props: { title: string; onClose(): void; children: ReactNode }): ReactNode {
  const titleId = useId();
  useCovering();
  return (
    <dialog ref={showModal} aria-labelledby={titleId} onClose={props.onClose}>
      <h2 id={titleId}>{props.title}</h2>
      {props.children}
    </dialog>
  );
}

export function CloseButton({ children }: { children: string }): ReactNode {
  return (
    <button
      type="button"
      className="button"
      onClick={(event) => event.currentTarget.closest('dialog')?.close()}
    >
      {children}
    </button>
  );
}
