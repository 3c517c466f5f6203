import { type KeyboardEvent as ReactKeyboardEvent, useEffect, useEffectEvent } from 'react';

export const CONFIRM_KEYS = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘ Enter' : 'Ctrl Enter';

/** Deciding takes two keys, pressed afresh, so that no stray or held key can do it. */
export const isConfirmation = (event: KeyboardEvent | ReactKeyboardEvent): boolean =>
  event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !event.repeat;

/** Calls `act` for a key press anywhere outside a dialog. */
function useKey(matches: (event: KeyboardEvent) => boolean, act: (() => void) | null): void {
  const onKey = useEffectEvent((event: KeyboardEvent): void => {
    if (!act || event.defaultPrevented || document.querySelector('dialog[open]') || !matches(event)) return;
    event.preventDefault();
    act();
  });
  useEffect(() => {
    window.addEventListener('keydown', onKey);
    return () => window.removeEventListener('keydown', onKey);
  }, []);
}

const isWithin = ({ target }: KeyboardEvent, selector: string): boolean =>
  target instanceof Element && target.closest(selector) !== null;

/** A single key. It is off while the reviewer types, or has corrections that leaving would lose. */
export function useShortcut(key: string, act: (() => void) | null): void {
  useKey(
    (event) =>
      event.key === key &&
      !(event.ctrlKey || event.metaKey || event.altKey) &&
      !isWithin(event, 'input, textarea, select') &&
      !document.querySelector('[data-correcting="true"]'),
    act,
  );
}

/** Only from the open card, and never on a link, where the same keys ask the browser for a new tab. */
export function useConfirmation(act: (() => void) | null): void {
  useKey((event) => isConfirmation(event) && isWithin(event, '.card') && !isWithin(event, 'a'), act);
}
