import { type ReactNode, useEffect, useState } from 'react';
import { Link } from 'wouter';
import { useWatchedEntry } from '../api/entries.js';
import { ApiError } from '../api/request.js';
import type { Act, ReviewView, WhoAmI } from '../api/types.js';
import { settlementOf } from '../card/standing.js';
import { Subject } from '../card/subject.js';
import { SteadyButton } from '../decide/act-button.js';
import { entryPath } from '../shell/paths.js';
import { Text } from '../text/text.js';
import { titleOf } from '../text/words.js';
import { useStore } from '../ui/store.js';
import { Notice } from '../ui/tone.js';
import { type Followed, forget, keep, mayYetFail, useFollowed } from './followed.js';
import { toldOnCard } from './told-on-card.js';

const OVERDUE_MS = 5000;
const LOADED_AT = Date.now();
const NOUNS: Record<Act, string> = {
  approve: 'approval',
  reject: 'rejection',
  withdraw: 'withdrawal',
  resubmit: 'resubmission',
  refile: 'new filing',
  undo: 'undo',
};

/** The reviewer's decisions that went wrong, on every page until each is dismissed. */
export function Notices({ reviewer }: { reviewer: WhoAmI }): ReactNode {
  const followed = useFollowed(reviewer);
  // A dismissal moves the next notice under the pointer.
  const [dismissals, setDismissals] = useState(0);
  return (
    <div className="notices">
      {followed.map((each) => (
        <Decision
          key={`${each.key} ${each.sentAt}`}
          followed={each}
          dismissals={dismissals}
          onDismiss={() => setDismissals(dismissals + 1)}
        />
      ))}
    </div>
  );
}

/** The answer to a request from before this page was loaded will never come here. */
function useIsOverdue({ sentAt }: Followed): boolean {
  const [isOverdue, setOverdue] = useState(sentAt < LOADED_AT);
  useEffect(() => {
    const timer = setTimeout(() => setOverdue(true), sentAt + OVERDUE_MS - Date.now());
    return () => clearTimeout(timer);
  }, [sentAt]);
  return isOverdue;
}

function presentOf(view: ReviewView | undefined): string {
  if (!view) return 'Open the entry to see how it stands.';
  if (view.execution === 'failed') return 'Open it to see why.';
  if (view.status === 'pending') return 'The entry is still waiting.';
  return `As it stands: ${settlementOf(view)}.`;
}

function Decision(props: { followed: Followed; dismissals: number; onDismiss(): void }): ReactNode {
  const { followed, dismissals, onDismiss } = props;
  const { entryId, write, act, state, cause } = followed;
  const isInFlight = !useIsOverdue(followed) && state === 'sent';
  const { data: view, error } = useWatchedEntry(entryId, state, !isInFlight);
  const gone = error instanceof ApiError && /^entry-(retired|not-found)$/.test(error.code) ? error : null;
  const hasFailed = (view?.execution ?? gone?.execution) === 'failed';
  const isOver = state === 'watched' && !hasFailed && (gone !== null || (!!view && !mayYetFail(view)));
  useEffect(() => {
    if (isOver) forget(followed);
  }, [isOver, followed]);

  const isOnCard = useStore(toldOnCard) === entryId;
  if (isOnCard || isInFlight || (state === 'watched' && !hasFailed)) return null;
  const trouble = `Your ${NOUNS[act]} ${state === 'refused' ? 'was not recorded' : 'was not confirmed, and may have failed'}`;
  const dismiss = (): void => {
    onDismiss();
    if (hasFailed) forget(followed);
    else keep({ ...followed, state: 'watched' });
  };
  return (
    <Notice tone="bad" title={hasFailed ? 'An approved write failed' : trouble} role="alert">
      <p>
        <Link href={entryPath(entryId)}>
          <Text>{titleOf(write)}</Text>
        </Link>
        {view && (
          <>
            {' · '}
            <Subject view={view} />
          </>
        )}
        . <Text>{[!hasFailed && cause, gone?.message ?? presentOf(view)].filter(Boolean).join(' ')}</Text>
      </p>
      <SteadyButton subject={String([dismissals, hasFailed])} onAct={dismiss}>
        Dismiss
      </SteadyButton>
    </Notice>
  );
}
