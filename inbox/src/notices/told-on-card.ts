import { useLayoutEffect } from 'react';
import { createStore } from '../ui/store.js';

/** The entry whose open card is saying what went wrong. Its notice waits until the reviewer moves on. */
export const toldOnCard = createStore<string | null>(null);

export function useTellingOnCard(entryId: string, isTelling: boolean): void {
  useLayoutEffect(() => {
    if (!isTelling) return;
    toldOnCard.set(entryId);
    return () => toldOnCard.set(null);
  }, [entryId, isTelling]);
}
