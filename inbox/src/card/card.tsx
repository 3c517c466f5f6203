import type { ReactNode } from 'react';
import type { ReviewView } from '../api/types.js';
import { DecisionBar } from '../decide/decision-bar.js';
import { useReview } from '../decide/use-review.js';
import { Text } from '../text/text.js';
import { TimeLeft } from '../ui/time.js';
import { Badge, Notice } from '../ui/tone.js';
import { Approvers } from './approvers.js';
import { Changes } from './changes.js';
import { DeletedRow } from './deleted-row.js';
import { Evidence } from './evidence.js';
import { Outcome, RelatedEntries } from './outcome.js';
import { Reason } from './reason.js';
import { standingOf } from './standing.js';
import { headlineOf, Subject } from './subject.js';
import { Timeline } from './timeline.js';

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
          <div>
            <h2 id="card-title">
              <Text>{headlineOf(view)}</Text>
            </h2>
            <Subject view={view} />
            {view.description && !view.links.undoes && (
              <p className="muted">
                <Text>{view.description}</Text>
              </p>
            )}
          </div>
          {view.status === 'pending' ? (
            !review.overtakenBy && <TimeLeft until={view.expiresAt} />
          ) : (
            <Badge tone={tone}>{label}</Badge>
          )}
        </header>
        <Outcome view={view} />
        <RelatedEntries view={view} />
        <Reason view={view} />
        {view.warnings.length > 0 && (
          <Notice tone="caution" title={view.warnings.length > 1 ? 'Warnings' : 'Warning'}>
            {[...new Set(view.warnings)].map((warning) => (
              <p key={warning}>
                <Text>{warning}</Text>
              </p>
            ))}
          </Notice>
        )}
        {view.operation === 'delete' && <DeletedRow view={view} />}
        {view.fields.length > 0 && <Changes view={view} corrections={corrections} faults={review.faults} />}
        <Approvers view={view} />
        <Evidence citations={view.citations} />
        <Timeline view={view} />
      </div>
      <DecisionBar review={review} next={next} />
    </article>
  );
}
