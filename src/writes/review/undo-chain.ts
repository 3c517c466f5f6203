// A write, its undos, their undos and so on take turns: each that runs puts the write in or out of effect.
import { isTombstone } from '../../docket/row.js';
import type { Gate } from '../../gate/gate.js';
import type { EntryView } from '../../gate/requests.js';

interface Run {
  readonly entryId: string;
  readonly decidedAt: string;
  /** It does what the entry in question did, and not the opposite. */
  readonly isAlike: boolean;
}

/** The entry that last reversed this executed one, or null while it is in effect. */
export async function reversalOf(gate: Gate, view: EntryView): Promise<string | null> {
  const { entryId: start, tenantId } = view.entry;
  if (view.links.undos.length === 0 && view.links.undoes === null) return null;
  const runs: Run[] = [];
  let isFirstAlike = true;
  const chain = new Map([[start, true]]);
  for (const [entryId, isAlike] of chain) {
    const found = entryId === start ? view : await gate.find(entryId, { tenantId });
    const facts = found && (isTombstone(found) ? found : found.entry);
    if (!found || facts?.execution !== 'executed') continue;
    runs.push({ entryId, decidedAt: facts.decidedAt ?? '', isAlike });
    if (isTombstone(found)) continue;
    const { undoes, undos } = found.links;
    // The way up is walked one step at a time, so the last step taken ends at the first write.
    if (undoes !== null && !chain.has(undoes)) isFirstAlike = !isAlike;
    for (const next of [undoes, ...undos]) if (next !== null && !chain.has(next)) chain.set(next, !isAlike);
  }
  const opposite = runs.filter(({ isAlike }) => !isAlike);
  const lead = runs.length - 2 * opposite.length;
  if (isFirstAlike ? lead > 0 : lead >= 0) return null;
  return (
    opposite.sort((left, right) => left.decidedAt.localeCompare(right.decidedAt)).at(-1)?.entryId ?? null
  );
}
