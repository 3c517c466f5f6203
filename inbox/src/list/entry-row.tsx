import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ReviewView } from '../api/types.js';
import { progressOf } from '../card/approvers.js';
import { settlementOf, standingOf, unvouchedCount } from '../card/standing.js';
import { headlineOf, Subject } from '../card/subject.js';
import { Text } from '../text/text.js';
import { proposerName } from '../text/words.js';
import { Moment, TimeLeft } from '../ui/time.js';
import { Badge } from '../ui/tone.js';

const scrollTo = (row: HTMLElement | null): void => {
  row?.scrollIntoView({ block: 'nearest' });
};

export function EntryRow(props: { view: ReviewView; href: string; isOpen: boolean }): ReactNode {
  const { view, href, isOpen } = props;
  const { tone, label } = standingOf(view);
  const isPending = view.status === 'pending';
  return (
    <li ref={isOpen ? scrollTo : undefined}>
      <Link className="entry-row" href={href} aria-current={isOpen}>
        <span className="entry-line">
          <strong>
            <Text>{headlineOf(view)}</Text>
          </strong>
          {isPending ? <TimeLeft until={view.expiresAt} /> : <Badge tone={tone}>{label}</Badge>}
        </span>
        <Subject view={view} />
        <span className="entry-line">
          <span>
            <Text>{isPending ? proposerName(view.proposer) : settlementOf(view)}</Text>
          </span>
          {isPending ? <Flags view={view} /> : <Moment at={view.decidedAt ?? view.expiresAt} />}
        </span>
      </Link>
    </li>
  );
}

function Flags({ view }: { view: ReviewView }): ReactNode {
  const unvouched = unvouchedCount(view);
  return (
    <>
      {view.approvalsRequired > 1 && <span>{progressOf(view)}</span>}
      {unvouched > 0 && (
        <span className="graded" data-tone="caution">
          <TriangleAlert />
          {unvouched} unverified
        </span>
      )}
    </>
  );
}
