import type { ReactNode } from 'react';
import type { ReviewView } from '../api/types.js';
import { SteadyButton } from './act-button.js';
import type { Review } from './use-review.js';

/** Of a settled entry. An undo puts back only what is as its write left it, so none is filed again. */
export const isRefilable = ({ outcome, links, isSet }: ReviewView): boolean =>
  outcome !== null &&
  (isSet ? outcome.staleCount : outcome.changes.length) > 0 &&
  links.supersededBy === null &&
  links.undoes === null;

export function RefileButton({ review, subject }: { review: Review; subject?: string }): ReactNode {
  const { view, busy, send } = review;
  return (
    <SteadyButton subject={subject} disabled={busy} onAct={() => send({ act: 'refile' })}>
      File it again from the {view.isSet ? 'rows as they are' : 'row as it is'}
    </SteadyButton>
  );
}
