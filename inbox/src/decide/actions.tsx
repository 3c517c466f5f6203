import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Act, ReviewView } from '../api/types.js';
import { progressOf } from '../card/approvers.js';
import { deletesRows, rowCountOf } from '../card/subject.js';
import { Text } from '../text/text.js';
import { counted } from '../text/words.js';
import { useShortcut } from '../ui/shortcuts.js';
import { ActButton, SteadyButton } from './act-button.js';
import { ApproveButton } from './approve-button.js';
import type { ReasonedAct } from './reason-dialog.js';
import { isRefilable, RefileButton } from './refile-button.js';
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

/** One that several must approve is decided whole. */
const isCorrectable = ({ fields, steps, approvalsRequired }: ReviewView): boolean =>
  [...fields, ...steps.flatMap((step) => step.fields)].some(({ amendable }) => amendable) ||
  (steps.length === 1 && rowCountOf(steps) > 1 && approvalsRequired === 1);

/** It does not invite a press where the card speaks against the write. */
function lookOf({ view, now }: Review): 'primary' | 'danger' | 'plain' {
  if (view.alerts.length > 0 || now?.staleCount) return 'plain';
  return deletesRows(view) ? 'danger' : 'primary';
}

/** It counts every row, since a search may be showing only a few. */
function approvalOf({ view, corrections: { active, edits, leftOut } }: Review): string {
  const { isSet, steps, alerts } = view;
  const rows = counted(rowCountOf(steps) - leftOut.size, 'row');
  const what = steps.length > 1 ? `all ${steps.length} steps` : isSet && rows;
  const isDelete = steps.length === 1 && deletesRows(view);
  const corrected = edits.length > 0 ? `with ${counted(edits.length, 'correction')}` : 'with corrections';
  return [
    'Approve',
    isDelete && (what ? 'deletion of' : 'deletion'),
    what,
    active && (edits.length > 0 || !isSet) && corrected,
    !active && alerts.length > 0 && 'anyway',
  ]
    .filter(Boolean)
    .join(' ');
}

export function PendingActions({ review, next, ask }: ActionsProps): ReactNode {
  const { view, busy, corrections } = review;
  const mayApprove = may(view, 'approve');
  const reject = may(view, 'reject') ? (): void => ask('reject') : null;
  const correct = mayApprove && isCorrectable(view) ? corrections.start : null;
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
        <ApproveButton review={review} look={lookOf(review)}>
          {approvalOf(review)}
        </ApproveButton>
      )}
    </div>
  );
}

export function CorrectingActions({ review }: Pick<ActionsProps, 'review'>): ReactNode {
  const { view, corrections, busy } = review;
  const isEmptied = view.isSet && corrections.leftOut.size === rowCountOf(view.steps);
  useShortcut('escape', corrections.discard);
  return (
    <div className="actions" data-stacked>
      <p className="remark">
        <Text>
          {isEmptied
            ? 'Every row is left out. Reject the write instead.'
            : 'What you correct is recorded under your name.'}
        </Text>
      </p>
      <ActButton disabled={busy} onAct={corrections.discard}>
        Cancel
      </ActButton>
      <ApproveButton
        review={review}
        disabled={corrections.count === 0 || corrections.faults.length > 0 || isEmptied}
      >
        {approvalOf(review)}
      </ApproveButton>
    </div>
  );
}

export function SettledActions({ review, next, ask }: ActionsProps): ReactNode {
  const { view, busy, send } = review;
  const canRefile = isRefilable(view);
  if (view.actions.length === 0 && !next && !canRefile) return null;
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
      {canRefile && <RefileButton review={review} subject={subject} />}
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
