import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useReviewer } from '../api/session.js';
import type { ReviewView } from '../api/types.js';
import { settlementOf } from '../card/standing.js';
import { Text } from '../text/text.js';
import { Notice } from '../ui/tone.js';
import { SteadyButton } from './act-button.js';
import { CorrectingActions, PendingActions, SettledActions } from './actions.js';
import { ApproveButton } from './approve-button.js';
import { CorrectionSummary } from './correction-summary.js';
import { ReasonDialog, type ReasonedAct } from './reason-dialog.js';
import type { Review } from './use-review.js';

export function DecisionBar({ review, next }: { review: Review; next: string | null }): ReactNode {
  const { view, overtakenBy, corrections, error } = review;
  const [asking, setAsking] = useState<ReasonedAct | null>(null);
  const bar = useRef<HTMLElement>(null);
  const isSettled = view.status !== 'pending';
  const openMode = corrections.active ? 'correcting' : view.status;
  const mode = overtakenBy ? 'overtaken' : openMode;
  // The buttons change with the mode, and the focus would be lost with the one that held it.
  useEffect(() => {
    const card = bar.current?.closest('article');
    if (isSettled) card?.scrollTo({ top: 0 });
    // Never an input, where keys that were meant for something else would change a value.
    if (mode === 'correcting')
      card?.querySelector('.editor, .row-actions')?.scrollIntoView({ block: 'nearest' });
    if (document.activeElement === document.body) card?.focus({ preventScroll: true });
  }, [mode, isSettled]);
  // The field that was refused can be far from the button, on a long card or a phone.
  useEffect(() => {
    const refused = bar.current?.closest('article')?.querySelector<HTMLElement>('[aria-invalid="true"]');
    if (!error || !refused) return;
    refused.focus({ preventScroll: true });
    refused.scrollIntoView({ block: 'center' });
  }, [error]);
  const Actions = isSettled ? SettledActions : PendingActions;
  return (
    <footer className="decision-bar" ref={bar} data-unsent={corrections.count > 0}>
      {error && !overtakenBy && !asking && (
        <Notice tone="bad" title={<Text>{error.message}</Text>} role="alert" />
      )}
      {overtakenBy && <Overtaken review={review} latest={overtakenBy} />}
      {mode === 'correcting' && <CorrectionSummary review={review} />}
      {mode === 'correcting' && <CorrectingActions review={review} />}
      {mode === view.status && <Actions review={review} next={next} ask={setAsking} />}
      {asking && <ReasonDialog act={asking} review={review} onClose={() => setAsking(null)} />}
    </footer>
  );
}

function Overtaken({ review, latest }: { review: Review; latest: ReviewView }): ReactNode {
  const what = latest.status === 'pending' ? 'The entry changed' : settlementOf(latest);
  // A decision whose answer was lost on the way back did count.
  const isOwn = latest.decision?.by === useReviewer().name;
  const canKeep = latest.status === 'expired' && review.corrections.count > 0;
  const refused = canKeep
    ? 'Your corrections were not kept. Check that each value fits its column.'
    : 'Your decision was not recorded.';
  return (
    <>
      <Notice tone="caution" title={<Text>{`${what} while you had it open`}</Text>} role="alert">
        <p>{review.error && !isOwn ? refused : 'The card shows it as it was before.'}</p>
      </Notice>
      {canKeep && <CorrectionSummary review={review} />}
      <div className="actions">
        <SteadyButton onAct={review.catchUp}>Show it as it is now</SteadyButton>
        {canKeep && (
          <ApproveButton review={review} disabled={review.corrections.faults.length > 0}>
            Keep my corrections
          </ApproveButton>
        )}
      </div>
    </>
  );
}
