// A press that comes just after something appeared was aimed at whatever was there before.
import { useEffect, useLayoutEffect, useMemo, useState } from 'react';
import { createStore, useStore } from './store.js';

const STEADY_MS = 800;

/** A new object whenever the page is covered, uncovered or moved. */
const scene = createStore({ dialogs: 0 });

const changeScene = (dialogs = 0): void => scene.set({ dialogs: scene.get().dialogs + dialogs });

export function watchScene(): void {
  document.addEventListener('visibilitychange', () => changeScene());
  // The click that raises a window is not aimed at anything in it.
  for (const name of ['focus', 'resize', 'pageshow']) window.addEventListener(name, () => changeScene());
}

/** For a dialog: nothing beneath it counts as being on the screen. */
export function useCovering(): void {
  useLayoutEffect(() => {
    changeScene(1);
    return () => changeScene(-1);
  }, []);
}

export interface Steadiness {
  readonly isSteady: boolean;
  /** A new object whenever the wait starts again because something changed. */
  readonly showing: object;
  waitAgain(): void;
}

/** Whether `subject` has been on the screen, unchanged, for long enough that a press can be meant for it. */
export function useSteady(subject: string): Steadiness {
  const current = useStore(scene);
  const showing = useMemo(() => ({ subject, current }), [subject, current]);
  const [attempt, setAttempt] = useState(0);
  const wait = useMemo(() => ({ showing, attempt }), [showing, attempt]);
  const [finished, setFinished] = useState<object | null>(null);
  useEffect(() => {
    if (document.hidden || wait.showing.current.dialogs > 0) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    // Counted from the frame that draws it, which on a busy machine can come late.
    const frame = requestAnimationFrame(() => {
      timer = setTimeout(() => setFinished(wait), STEADY_MS);
    });
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, [wait]);
  return { isSteady: finished === wait, showing, waitAgain: () => setAttempt((count) => count + 1) };
}
