import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Act, ReviewView } from '../api/types.js';
import { progressOf } from '../card/approvers.js';
import { Text } from '../text/text.js';
import { counted } from '../text/words.js';
import { CONFIRM_KEYS, useConfirmation, useShortcut } from '../ui/shortcuts.js';
import { ActButton } from './act-button.js';
import type { ReasonedAct } from './reason-dialog.js';
import type { Review } from './use-review.js';

interface ActionsProps {
  readonly review: Review;
  readonly next: string | null;
  ask(act: ReasonedAct): void;
}

const may = ({ actions }: ReviewView, act: Act): boolean =>
  actions.some((each) => each.act === act && each.denied === null);

/** Why the reviewer cannot do the main thing that the entry's state allows, or else how far it has got. */
function Remark({ view }: { view: ReviewView }): ReactNode {
  const progress = view.status === 'pending' && view.approvalsRequired > 1 ? `${progressOf(view)}.` : null;
  return (
    <p className="remark" role="status">
      <Text>{[progress, view.actions[0]?.denied].filter(Boolean).join(' ')}</Text>
    </p>
  );
}

function Next({ next }: Pick<ActionsProps, 'next'>): ReactNode {
  const [, navigate] = useLocation();
  if (!next) return null;
  return (
    <ActButton keys="J" onAct={() => navigate(next)}>
      Next entry
    </ActButton>
  );
}

export function PendingActions({ review, next, ask }: ActionsProps): ReactNode {
  const { view, busy, corrections } = review;
  const isDelete = view.operation === 'delete';
  const approve = may(view, 'approve') ? review.approve : null;
  const reject = may(view, 'reject') ? (): void => ask('reject') : null;
  const correct = approve && view.fields.some(({ amendable }) => amendable) ? corrections.start : null;
  useConfirmation(approve);
  useShortcut('r', busy ? null : reject);
  useShortcut('c', busy ? null : correct);
  return (
    <div className="actions">
      {may(view, 'withdraw') && (
        <ActButton look="quiet" disabled={busy} onAct={() => ask('withdraw')}>
          Withdraw
        </ActButton>
      )}
      <Remark view={view} />
      {reject && (
        <ActButton keys="R" disabled={busy} onAct={reject}>
          Reject
        </ActButton>
      )}
      {correct && (
        <ActButton keys="C" disabled={busy} onAct={correct}>
          Correct
        </ActButton>
      )}
      {approve ? (
        <ActButton look={isDelete ? 'danger' : 'primary'} keys={CONFIRM_KEYS} disabled={busy} onAct={approve}>
          {isDelete ? 'Approve deletion' : 'Approve'}
        </ActButton>
      ) : (
        <Next next={next} />
      )}
    </div>
  );
}

export function CorrectingActions({ review }: Pick<ActionsProps, 'review'>): ReactNode {
  const { corrections, busy, approve } = review;
  const isReady = corrections.count > 0 && corrections.faults.length === 0 && !busy;
  useConfirmation(isReady ? approve : null);
  return (
    <div className="actions">
      <p className="remark">
        <Text>A value that you correct is recorded under your name.</Text>
      </p>
      <ActButton disabled={busy} onAct={corrections.discard}>
        Cancel
      </ActButton>
      <ActButton look="primary" keys={CONFIRM_KEYS} disabled={!isReady} onAct={approve}>
        Approve with {corrections.count > 0 ? counted(corrections.count, 'correction') : 'corrections'}
      </ActButton>
    </div>
  );
}

export function SettledActions({ review: { view, busy, send }, next, ask }: ActionsProps): ReactNode {
  if (view.actions.length === 0 && !next) return null;
  return (
    <div className="actions">
      {may(view, 'undo') && <ActButton onAct={() => ask('undo')}>Undo</ActButton>}
      <Remark view={view} />
      {may(view, 'resubmit') && (
        <ActButton look="primary" disabled={busy} onAct={() => send({ act: 'resubmit' })}>
          Resubmit
        </ActButton>
      )}
      <Next next={next} />
    </div>
  );
}
