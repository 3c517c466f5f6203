import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Act, ReviewView } from '../api/types.js';
import { progressOf } from '../card/approvers.js';
import { Text } from '../text/text.js';
import { counted } from '../text/words.js';
import { useShortcut } from '../ui/shortcuts.js';
import { ActButton, SteadyButton } from './act-button.js';
import { ApproveButton } from './approve-button.js';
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

/** It stands at the far end from Approve. */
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
  const mayApprove = may(view, 'approve');
  const reject = may(view, 'reject') ? (): void => ask('reject') : null;
  const correct = mayApprove && view.fields.some(({ amendable }) => amendable) ? corrections.start : null;
  useShortcut('r', busy ? null : reject);
  useShortcut('c', busy ? null : correct);
  return (
    <div className="actions">
      {!mayApprove && <Next next={next} />}
      {may(view, 'withdraw') && (
        <SteadyButton look="quiet" disabled={busy} onAct={() => ask('withdraw')}>
          Withdraw
        </SteadyButton>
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
      {mayApprove && (
        <ApproveButton review={review} look={isDelete ? 'danger' : 'primary'}>
          {isDelete ? 'Approve deletion' : 'Approve'}
        </ApproveButton>
      )}
    </div>
  );
}

export function CorrectingActions({ review }: Pick<ActionsProps, 'review'>): ReactNode {
  const { corrections, busy } = review;
  useShortcut('escape', corrections.discard);
  return (
    <div className="actions" data-stacked>
      <p className="remark">
        <Text>A value that you correct is recorded under your name.</Text>
      </p>
      <ActButton disabled={busy} onAct={corrections.discard}>
        Cancel
      </ActButton>
      <ApproveButton review={review} disabled={corrections.count === 0 || corrections.faults.length > 0}>
        Approve with {corrections.count > 0 ? counted(corrections.count, 'correction') : 'corrections'}
      </ApproveButton>
    </div>
  );
}

export function SettledActions({ review: { view, busy, send }, next, ask }: ActionsProps): ReactNode {
  if (view.actions.length === 0 && !next) return null;
  // When Next comes or goes, the others move.
  const subject = String(next !== null);
  return (
    <div className="actions">
      <Next next={next} />
      {may(view, 'undo') && (
        <SteadyButton subject={subject} onAct={() => ask('undo')}>
          Undo
        </SteadyButton>
      )}
      {may(view, 'resubmit') && (
        <SteadyButton
          subject={subject}
          look="primary"
          disabled={busy}
          onAct={() => send({ act: 'resubmit' })}
        >
          Resubmit
        </SteadyButton>
      )}
      <Remark view={view} />
    </div>
  );
}
