// What bears on an entry from outside its own row.
import { reversalOf } from '../../docket/undo-chain.js';
import type { Gate } from '../../gate/gate.js';
import type { EntryView } from '../../gate/requests.js';
import type { DocketEntry } from '../../protocol/entry.js';
import type { Declarations } from '../../stores/declarations.js';
import { readAttachment, type WriteAttachment } from '../attachment.js';
import { whyOutdated } from '../declarations/outdated.js';
import { readTerms, type WriteTerms } from '../declarations/terms.js';
import type { Act } from './authority.js';
import { ReviewError } from './review-error.js';
import { describeTwin, type Search, standInFor, twinsOf } from './twins.js';
import { undoRecord, whyIrreversible } from './undo.js';

export interface Circumstances {
  /** Null if no gateway has said what its contract declares. */
  readonly declared: readonly WriteTerms[] | null;
  readonly twins: readonly DocketEntry[];
  readonly reversal: string | null;
}

export async function declaredFor(
  declarations: Declarations,
  { labels: { queue } }: EntryView,
): Promise<Circumstances['declared']> {
  return queue === null ? null : readTerms(await declarations.get(queue));
}

export async function circumstancesOf(
  gate: Gate,
  view: EntryView,
  declared: Circumstances['declared'],
  search: Search,
): Promise<Circumstances> {
  const [twins, reversal] = await Promise.all([
    twinsOf(gate, view, search),
    reversalOf(view, (entryId) => gate.find(entryId, view.entry)),
  ]);
  return { declared, twins, reversal };
}

const termsFor = ({ toolName }: DocketEntry, declared: Circumstances['declared']): WriteTerms | undefined =>
  declared?.find(({ name }) => name === toolName);

/** The attachment whose rules an act follows. An undo is a new filing, so today's reviewers decide it. */
export function rulesFor(
  act: Act,
  view: EntryView,
  declared: Circumstances['declared'],
): WriteAttachment | null {
  const attachment = readAttachment(view.attachment);
  const review = act === 'undo' ? termsFor(view.entry, declared)?.review : undefined;
  return attachment && review ? { ...attachment, review } : attachment;
}

function outdated(
  entry: DocketEntry,
  attachment: WriteAttachment | null,
  declared: Circumstances['declared'],
  remedy: string,
): ReviewError | null {
  const failure = attachment && declared && whyOutdated(entry, attachment, termsFor(entry, declared));
  return (
    failure &&
    new ReviewError('entry-outdated', `${failure.why} ${remedy}`, { failure: failure.outcome.code })
  );
}

/** Why an entry that has yet to be decided could not run if it were approved. */
export function obstacleTo(view: EntryView, declared: Circumstances['declared']): ReviewError | null {
  const { status, lineage } = view.entry;
  const isOpen = status === 'pending' || (status === 'expired' && lineage.supersededBy === null);
  const remedy = 'So this entry cannot run, and the write must be proposed again.';
  return isOpen ? outdated(view.entry, readAttachment(view.attachment), declared, remedy) : null;
}

function whyNoResubmission(view: EntryView, { declared, twins }: Circumstances): ReviewError | null {
  const { status, lineage } = view.entry;
  const twin = status === 'expired' && lineage.supersededBy === null && standInFor(view.entry, twins);
  if (!twin) return obstacleTo(view, declared);
  const message = `${describeTwin(twin)} Resubmitting this one would do it twice.`;
  return new ReviewError('has-twin', message, { twin: twin.entryId });
}

function whyNotUndone(view: EntryView, { declared, reversal }: Circumstances): ReviewError | null {
  if (view.entry.execution !== 'executed')
    return new ReviewError('undo-impossible', 'Only a write that was executed can be undone.');
  if (reversal !== null)
    return new ReviewError('undo-impossible', `Entry ${reversal} has already undone it.`, { undo: reversal });
  const done = rulesFor('undo', view, declared);
  const why = whyIrreversible(view, done);
  if (!done || why !== null) return new ReviewError('undo-impossible', why ?? '');
  const unapproved = { ...view.entry, status: 'pending', attestation: null } as const;
  return outdated(unapproved, undoRecord(view, done), declared, 'So it cannot be undone.');
}

/** Why no one may do this, though the entry's own state may allow it. */
export function whyImpossible(act: Act, view: EntryView, circumstances: Circumstances): ReviewError | null {
  if (act === 'approve') return obstacleTo(view, circumstances.declared);
  if (act === 'resubmit') return whyNoResubmission(view, circumstances);
  return act === 'undo' ? whyNotUndone(view, circumstances) : null;
}
