import { type KeyboardEvent as ReactKeyboardEvent, useEffect, useEffectEvent } from 'react';

type KeyPress = KeyboardEvent | ReactKeyboardEvent;

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
export const CONFIRM_KEYS = IS_APPLE ? '⌘ Enter' : 'Ctrl Enter';
export const APPROVE_KEYS = IS_APPLE ? '⌥ ⇧ Enter' : 'Alt Shift Enter';

const LETTERS = ['j', 'k', 'r', 'c', '?'] as const;
const FIELD = 'input:not(.tick), textarea, select';
/** A longer gap between two keys ends a run of typing. */
const TYPING_GAP_MS = 700;

export const isConfirmation = (event: KeyPress): boolean =>
  event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !event.repeat;

/** It types no character on any layout, and is neither a confirmation with a key lost nor one with a key added. */
export const isApproval = (event: KeyPress): boolean =>
  event.key === 'Enter' &&
  event.altKey &&
  event.shiftKey &&
  !(event.ctrlKey || event.metaKey || event.repeat);

const isPlain = (event: KeyboardEvent): boolean => !(event.ctrlKey || event.metaKey || event.altKey);

const isWithin = ({ target }: KeyboardEvent, selector: string): boolean =>
  target instanceof Element && target.closest(selector) !== null;

/** Words meant for a dialog that never opened are not shortcuts, and their spaces press no button. */
export function ignoreStrayTyping(): void {
  let typingUntil = 0;
  const onKey = (event: KeyboardEvent): void => {
    // Choosing one of a field's suggestions sends an event with no key.
    const { key = '', timeStamp } = event;
    const isCharacter = [...key].length === 1;
    if (key === 'Escape' || isConfirmation(event)) typingUntil = 0;
    if (!isPlain(event) || !(isCharacter || key === 'Enter' || key === 'Tab')) return;
    const isTyping = timeStamp < typingUntil;
    const startsWord = key !== ' ' && !LETTERS.some((letter) => letter === key.toLowerCase());
    if (isWithin(event, `${FIELD}, dialog`) && !isCharacter) typingUntil = 0;
    else if (isCharacter && (isTyping || startsWord)) typingUntil = timeStamp + TYPING_GAP_MS;
    if (isTyping && !isWithin(event, `${FIELD}, dialog`)) event.preventDefault();
  };
  window.addEventListener('keydown', onKey, { capture: true });
  window.addEventListener('pointerdown', () => {
    typingUntil = 0;
  });
}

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

/** A single key, in either case. It is off in a field, and while there are corrections that leaving would lose. */
export function useShortcut(key: (typeof LETTERS)[number] | 'escape', act: (() => void) | null): void {
  useKey(
    (event) =>
      !isWithin(event, FIELD) &&
      event.key.toLowerCase() === key &&
      isPlain(event) &&
      !document.querySelector('[data-unsent="true"]'),
    act,
  );
}

/** Only from the open card, and never on a link, where the same keys mean something to the browser. */
export function useApprovalKeys(act: (() => void) | null): void {
  useKey((event) => isApproval(event) && isWithin(event, '.card') && !isWithin(event, 'a'), act);
}
