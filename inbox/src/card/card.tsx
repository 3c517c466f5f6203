import type { ReactNode } from 'react';
import type { ReviewView } from '../api/types.js';
import { DecisionBar } from '../decide/decision-bar.js';
import { useReview } from '../decide/use-review.js';
import { Text } from '../text/text.js';
import { TimeLeft } from '../ui/time.js';
import { Badge } from '../ui/tone.js';
import { Approvers } from './approvers.js';
import { Evidence } from './evidence.js';
import { OthersWaiting, Staleness } from './now.js';
import { Outcome, RelatedEntries } from './outcome.js';
import { Reason } from './reason.js';
import { standingOf } from './standing.js';
import { Steps } from './steps.js';
import { headlineOf, Subject } from './subject.js';
import { Timeline } from './timeline.js';
import { Alerts, Warnings } from './warnings.js';

const takeFocus = (element: HTMLElement | null): void => element?.focus({ preventScroll: true });

export function Card({ latest, next }: { latest: ReviewView; next: string | null }): ReactNode {
  const review = useReview(latest);
  const { view, corrections } = review;
  const { tone, label } = standingOf(view);
  return (
    <article
      className="card"
      aria-labelledby="card-title"
      data-correcting={corrections.active}
      tabIndex={-1}
      ref={takeFocus}
    >
      <div className="card-body">
        <header className="card-header">
          <h2 id="card-title">
            <Text>{headlineOf(view)}</Text>
          </h2>
          {view.status === 'pending' ? (
            !review.overtakenBy && <TimeLeft until={view.expiresAt} />
          ) : (
            <Badge tone={tone}>{label}</Badge>
          )}
          <Subject view={view} />
          {view.description && (
            <p className="muted">
              {view.links.undoes && 'This reverses: '}
              <Text>{view.description}</Text>
            </p>
          )}
        </header>
        <Outcome view={view} />
        <RelatedEntries view={view} />
        <Alerts view={view} />
        <Staleness review={review} />
        <OthersWaiting review={review} />
        <Reason view={view} />
        <Warnings view={view} />
        <Steps review={review} />
        <Approvers view={view} />
        <Evidence citations={view.citations} />
        <Timeline
          view={view}
          isUnchecked={view.status === 'pending' && review.isWhole && !review.now?.checked}
        />
      </div>
      <DecisionBar review={review} next={next} />
    </article>
  );
}
