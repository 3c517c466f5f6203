import { Archive, ChevronLeft, Inbox, ListFilter } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link, useLocation, useRoute } from 'wouter';
import { useEntryList } from '../api/entry-list.js';
import type { ReviewView } from '../api/types.js';
import { EntryPane } from '../card/entry-pane.js';
import { entryPath, searchOf } from '../shell/paths.js';
import { useShortcut } from '../ui/shortcuts.js';
import { Empty, ShowMore, Waiting } from '../ui/states.js';
import { EntryRow } from './entry-row.js';
import { FilterBar, OUTCOMES, useFilters } from './filters.js';

const SIDE_BY_SIDE = '(min-width: 860px)';

/** The queue or the history, with the open entry's card beside it. */
export function EntriesPage({ isHistory }: { isHistory: boolean }): ReactNode {
  const [, navigate] = useLocation();
  const openId = useRoute('/entries/:id')[1]?.id;
  const filters = useFilters();
  const outcomes = OUTCOMES.includes(filters.status) ? [filters.status] : OUTCOMES;
  const query = useEntryList(
    isHistory ? outcomes : ['pending'],
    isHistory ? { ...filters, order: 'newest' } : filters,
  );
  const entries = query.data ?? [];
  const home = isHistory ? '/history' : '/';
  const hrefOf = ({ entryId }: ReviewView): string =>
    entryPath(entryId, searchOf({ ...filters, in: isHistory ? 'history' : '' }));
  const [previous, next] = useNeighbours(entries, openId).map((view) => (view ? hrefOf(view) : null));
  useShortcut('j', next ? () => navigate(next) : null);
  useShortcut('k', previous ? () => navigate(previous) : null);

  // Only the first load opens a card unasked. A live arrival never does.
  const hasLoaded = useRef(false);
  useEffect(() => {
    if (hasLoaded.current || !query.data) return;
    hasLoaded.current = true;
    if (!openId && next && matchMedia(SIDE_BY_SIDE).matches) navigate(next, { replace: true });
  });

  const name = isHistory ? 'history' : 'queue';
  const isFiltered = Boolean(filters.write || filters.proposer || filters.status);
  const isEmpty = query.data !== undefined && entries.length === 0;
  return (
    <div className="entries" data-open={openId !== undefined} data-empty={isEmpty}>
      <h1 className="for-readers">The {name}</h1>
      <div className="entry-list">
        <FilterBar isHistory={isHistory} entries={entries} />
        {!query.data && <Waiting query={query} what={`the ${name}`} />}
        {isEmpty && <NoEntries {...{ isHistory, isFiltered, home }} />}
        <ul aria-label="Entries">
          {entries.map((view) => (
            <EntryRow key={view.entryId} view={view} href={hrefOf(view)} isOpen={view.entryId === openId} />
          ))}
        </ul>
        <ShowMore query={query} />
      </div>
      <div className="entry-pane">
        <Link className="back" href={home + searchOf(filters)}>
          <ChevronLeft /> Back to the {name}
        </Link>
        {openId && <EntryPane key={openId} entryId={openId} next={next ?? previous ?? null} />}
        {!openId && next && (
          <p className="empty">
            <span>
              Choose an entry, or press <kbd>J</kbd>.
            </span>
          </p>
        )}
      </div>
    </div>
  );
}

/** The entries before and after the open one. Once it has left the list, those around the gap. */
function useNeighbours(entries: ReviewView[], openId: string | undefined): (ReviewView | undefined)[] {
  const lastPlace = useRef(0);
  const place = entries.findIndex(({ entryId }) => entryId === openId);
  useEffect(() => {
    if (place >= 0) lastPlace.current = place;
  });
  if (place >= 0) return [entries[place - 1], entries[place + 1]];
  const gap = openId ? Math.min(lastPlace.current, entries.length) : 0;
  return [entries[gap - 1], entries[gap]];
}

function NoEntries(props: { isHistory: boolean; isFiltered: boolean; home: string }): ReactNode {
  if (props.isFiltered)
    return (
      <Empty icon={ListFilter} title="Nothing matches these filters">
        <Link href={props.home}>Clear the filters</Link>
      </Empty>
    );
  return props.isHistory ? (
    <Empty icon={Archive} title="Nothing has been decided yet">
      <p>Approved, rejected, withdrawn and expired writes are kept here.</p>
    </Empty>
  ) : (
    <Empty icon={Inbox} title="Nothing is waiting">
      <p>When an agent proposes a write, it appears here at once.</p>
    </Empty>
  );
}
