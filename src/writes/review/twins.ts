// Other entries with the same values, so that no one approves a write twice without knowing.
import type { Gate } from '../../gate/gate.js';
import type { EntryView } from '../../gate/requests.js';
import type { DocketEntry } from '../../protocol/entry.js';
import { readAttachment } from '../attachment.js';
import { likenessOf } from '../likeness.js';
import { acceptedSteps } from '../rows/accepted.js';

/** How long before an entry its twin may have been filed. Any that is filed after it counts. */
const RECENT_MS = 7 * 86_400_000;
const PAGE_SIZE = 100;

/**
 * The index knows an entry by the values that it was filed with, and none that the first release filed. So the
 * latest entries are looked through too: a page for a card, and all that are recent before a resubmission.
 */
export type Search = 'index' | 'latest' | 'all';

/** As proposed, and as corrected. */
function likenessesOf({ entry, labels, attachment: stored }: EntryView): string[] {
  const attachment = readAttachment(stored);
  if (!attachment) return [];
  const states = entry.amendedAffidavit ? [{ ...entry, amendedAffidavit: null }, entry] : [entry];
  return states.map((state) => likenessOf(labels.queue, acceptedSteps(state, attachment, null)));
}

/** It has run, or still may. */
export const isLive = ({ status, execution }: DocketEntry): boolean =>
  status === 'pending' || (status === 'approved' && execution !== 'failed');

/** Those that are live come first, and then the newest. */
export async function twinsOf(gate: Gate, view: EntryView, search: Search): Promise<DocketEntry[]> {
  const { entryId, tenantId, filedAt, lineage } = view.entry;
  const own = likenessesOf(view);
  if (own.length === 0) return [];
  const isRecent = ({ entry }: EntryView): boolean =>
    Date.parse(entry.filedAt) >= Date.parse(filedAt) - RECENT_MS;
  const page = { limit: PAGE_SIZE, newestFirst: true };
  const found: EntryView[] = [];
  for (const likeness of own) found.push(...(await gate.list({ tenantId, likeness }, page)).items);
  for (let cursor: string | null = null, more = search !== 'index'; more; ) {
    const latest = await gate.list({ tenantId, queue: view.labels.queue ?? undefined }, { ...page, cursor });
    found.push(...latest.items.filter((other) => likenessesOf(other).some((each) => own.includes(each))));
    cursor = latest.cursor;
    more = search === 'all' && latest.more && latest.items.some(isRecent);
  }
  const twins = new Map(found.filter(isRecent).map(({ entry }) => [entry.entryId, entry]));
  for (const itself of [entryId, lineage.supersedes, lineage.supersededBy]) twins.delete(itself ?? '');
  return [...twins.values()].sort(
    (left, right) =>
      Number(isLive(right)) - Number(isLive(left)) || right.filedAt.localeCompare(left.filedAt),
  );
}

/** The twin that took this expired entry's place. One that had run before the entry was filed did not. */
export const standInFor = (
  { filedAt }: DocketEntry,
  twins: readonly DocketEntry[],
): DocketEntry | undefined =>
  twins.find((twin) => isLive(twin) && (twin.execution !== 'executed' || (twin.decidedAt ?? '') >= filedAt));

const STATES = {
  pending: 'is waiting',
  approved: 'is approved',
  unexecuted: 'is approved',
  executed: 'has run',
  failed: 'failed',
  rejected: 'was rejected',
  withdrawn: 'was withdrawn',
  expired: 'expired',
} as const;

export const describeTwin = ({ entryId, status, execution, filedAt }: DocketEntry): string =>
  `Entry ${entryId}, filed at ${filedAt}, has the same values and ${STATES[execution ?? status]}.`;
