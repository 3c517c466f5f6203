import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { ReviewView } from '../../api/types.js';
import { ActButton } from '../../decide/act-button.js';
import { ApproveControl } from '../../decide/approve-button.js';
import { ReasonForm } from '../../decide/reason-dialog.js';
import { counted } from '../../text/words.js';
import { useShortcut } from '../../ui/shortcuts.js';
import { may, useFitness } from './fitness.js';
import { Member } from './member.js';
import { useVerdicts } from './use-verdicts.js';

const takeFocus = (element: HTMLElement | null): void => element?.focus({ preventScroll: true });

interface TogetherProps {
  readonly views: readonly ReviewView[];
  readonly home: string;
  hrefOf(view: ReviewView): string;
}

/** Several waiting entries, each shown whole, under one pair of buttons. */
export function Together({ views, home, hrefOf }: TogetherProps): ReactNode {
  const [, navigate] = useLocation();
  const { results, busy, send } = useVerdicts();
  const [isAsking, setAsking] = useState(false);
  const { members, isKnown } = useFitness(views);
  const approvable = members.flatMap(({ view, obstacle }) => (obstacle === null ? view : []));
  const deletions = approvable.filter(({ operation }) => operation === 'delete').length;
  const rejectable = views.filter((view) => may(view, 'reject'));
  // One decision only: a second press must not reach whatever the first left.
  const isSent = busy || results.size > 0;
  const ask = !isSent && rejectable.length > 0 ? (): void => setAsking(true) : null;
  useShortcut('r', ask);
  const recorded = [...results.values()].filter((result) => !(result instanceof Error)).length;
  const left = views.length - approvable.length;
  const cautions = [
    left > 0 && `${counted(left, 'write')} cannot be approved from here.`,
    deletions > 0 && `Approving deletes ${counted(deletions, 'row')}.`,
  ];
  return (
    <article className="card" aria-labelledby="card-title" tabIndex={-1} ref={takeFocus}>
      <div className="card-body">
        <header className="card-header">
          <div>
            <h2 id="card-title">Decide {counted(views.length, 'write')} together</h2>
            <p className="muted">Each is decided as it is shown here, and runs or fails by itself.</p>
          </div>
        </header>
        <ol className="members" aria-label="Selected writes">
          {members.map(({ view, ...fitness }) => (
            <Member
              key={view.entryId}
              view={view}
              {...fitness}
              href={hrefOf(view)}
              result={results.get(view.entryId)}
            />
          ))}
        </ol>
      </div>
      <footer className="decision-bar">
        <div className="actions">
          <ActButton look={isSent ? undefined : 'quiet'} onAct={() => navigate(home)}>
            {isSent ? 'Close' : 'Cancel'}
          </ActButton>
          <p className="remark" role="status">
            <span className="text">
              {isSent
                ? `${recorded} of ${counted(views.length, 'write')} decided${busy ? ' so far…' : '.'}`
                : cautions.filter(Boolean).join(' ')}
            </span>
          </p>
          {ask && (
            <ActButton keys="R" onAct={ask}>
              Reject {rejectable.length}
            </ActButton>
          )}
          {!isSent && approvable.length > 0 && (
            <ApproveControl
              subject={JSON.stringify([isKnown, approvable.map(({ hash }) => hash)])}
              disabled={!isKnown}
              look={deletions > 0 ? 'danger' : 'primary'}
              onApprove={() => send(approvable, { act: 'approve' })}
            >
              Approve {counted(approvable.length, 'write')}
            </ApproveControl>
          )}
        </div>
        {isAsking && (
          <ReasonForm
            act="reject"
            title={`Reject ${counted(rejectable.length, 'write')}`}
            onConfirm={(reason) => {
              setAsking(false);
              send(rejectable, { act: 'reject', reason });
            }}
            onClose={() => setAsking(false)}
          />
        )}
      </footer>
    </article>
  );
}
