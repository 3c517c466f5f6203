// A write, its undos, their undos and so on take turns: each that runs puts the write in or out of effect.
import { isTombstone, type NewRow, type Tombstone } from './row.js';

type Linked = Pick<NewRow, 'entry' | 'links'>;

/** Reads an entry of the same tenant. */
type Find = (entryId: string) => Promise<Linked | Tombstone | null>;

interface Run {
  readonly entryId: string;
  readonly decidedAt: string;
  /** It does what the entry in question did, and not the opposite. */
  readonly isAlike: boolean;
}

export const isInUndoChain = ({ entry, links }: Linked): boolean =>
  entry.execution === 'executed' && (links.undos.length > 0 || links.undoes !== null);

/** The entry that last reversed this one, or null if it is in effect or never ran. */
export async function reversalOf(start: Linked, find: Find): Promise<string | null> {
  if (!isInUndoChain(start)) return null;
  const { runs, isFirstAlike } = await runsAround(start, find);
  const opposite = runs.filter(({ isAlike }) => !isAlike);
  const lead = runs.length - 2 * opposite.length;
  if (isFirstAlike ? lead > 0 : lead >= 0) return null;
  return (
    opposite.sort((left, right) => left.decidedAt.localeCompare(right.decidedAt)).at(-1)?.entryId ?? null
  );
}

/** The executed entries of the chain, this one included. */
export async function runsAround(start: Linked, find: Find): Promise<{ runs: Run[]; isFirstAlike: boolean }> {
  const runs: Run[] = [];
  let isFirstAlike = true;
  const chain = new Map([[start.entry.entryId, true]]);
  for (const [entryId, isAlike] of chain) {
    const found = entryId === start.entry.entryId ? start : await find(entryId);
    const facts = found && (isTombstone(found) ? found : found.entry);
    if (!found || facts?.execution !== 'executed') continue;
    runs.push({ entryId, decidedAt: facts.decidedAt ?? '', isAlike });
    if (isTombstone(found)) continue;
    const { undoes, undos } = found.links;
    // The way up is walked one step at a time, so the last step taken ends at the first write.
    if (undoes !== null && !chain.has(undoes)) isFirstAlike = !isAlike;
    for (const next of [undoes, ...undos]) if (next !== null && !chain.has(next)) chain.set(next, !isAlike);
  }
  return { runs, isFirstAlike };
}
