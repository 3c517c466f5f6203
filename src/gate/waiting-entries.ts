import type { Scope } from '../docket/docket.js';
import type { Gate } from './gate.js';
import type { EntryView, Page } from './requests.js';

const PAGE = 200;

/** Every page of `rehydrate`. An entry that is approved meanwhile is on two pages, and is given once. */
export async function waitingEntries(gate: Pick<Gate, 'rehydrate'>, scope: Scope): Promise<EntryView[]> {
  const byId = new Map<string, EntryView>();
  let cursor: string | null = null;
  do {
    const page: Page = await gate.rehydrate(scope, { limit: PAGE, cursor });
    for (const view of page.items) byId.set(view.entry.entryId, view);
    cursor = page.cursor;
  } while (cursor !== null);
  return [...byId.values()];
}
