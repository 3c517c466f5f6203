import { CircleX, TriangleAlert } from 'lucide-react';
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
import type { Selection } from './together/selection.js';
import { ValueLines } from './value-lines.js';

const scrollTo = (row: HTMLElement | null): void => {
  row?.scrollIntoView({ block: 'nearest' });
};

interface EntryRowProps {
  readonly view: ReviewView;
  readonly href: string;
  readonly isOpen: boolean;
  /** Null where entries cannot be selected. */
  readonly selection: Selection | null;
}

export function EntryRow({ view, href, isOpen, selection }: EntryRowProps): ReactNode {
  const { tone, label } = standingOf(view);
  const isPending = view.status === 'pending';
  return (
    <li ref={isOpen ? scrollTo : undefined}>
      {selection && <Tick view={view} selection={selection} />}
      <Link
        id={view.entryId}
        className="entry-row"
        href={href}
        aria-current={isOpen}
        data-undone={view.undoneBy !== null}
      >
        <span className="entry-line">
          <strong>
            <Text>{headlineOf(view)}</Text>
          </strong>
          {isPending ? <TimeLeft until={view.expiresAt} /> : <Badge tone={tone}>{label}</Badge>}
        </span>
        <Subject view={view} />
        <ValueLines view={view} />
        <span className="entry-line">
          <span>
            <Text>{isPending ? proposerName(view.proposer) : settlementOf(view)}</Text>
          </span>
          {isPending ? <Flags view={view} /> : <Moment at={view.filedAt} />}
        </span>
      </Link>
    </li>
  );
}

function Tick({ view, selection }: { view: ReviewView; selection: Selection }): ReactNode {
  const isChosen = selection.isChosen(view);
  const others = selection.chosen.filter((each) => each !== view);
  return (
    <label className="entry-tick">
      <input
        type="checkbox"
        className="tick"
        checked={isChosen}
        disabled={!selection.mayChange(view)}
        onChange={() => selection.choose(isChosen ? others : [...others, view])}
        aria-label="Select"
        aria-describedby={view.entryId}
      />
    </label>
  );
}

function Flags({ view }: { view: ReviewView }): ReactNode {
  const unvouched = unvouchedCount(view);
  return (
    <>
      {view.approvalsRequired > 1 && <span>{progressOf(view)}</span>}
      {view.alerts.length > 0 && (
        <span className="graded" data-tone="bad">
          <CircleX />
          Alert
        </span>
      )}
      {unvouched > 0 && (
        <span className="graded" data-tone="caution">
          <TriangleAlert />
          {unvouched.toLocaleString('en')} unverified
        </span>
      )}
    </>
  );
}
