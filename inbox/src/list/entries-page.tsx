import { ChevronLeft } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link, useLocation, useRoute } from 'wouter';
import { usePaged } from '../api/paged.js';
import type { ReviewView } from '../api/types.js';
import { EntryPane } from '../card/entry-pane.js';
import { entryPath, searchOf } from '../shell/paths.js';
import { RefreshFailure, ShowMore, Waiting } from '../ui/states.js';
import { isWide } from '../ui/width.js';
import { EntryRow } from './entry-row.js';
import { FilterBar, queryOf, useFilters } from './filters.js';
import { NoEntries } from './no-entries.js';
import { SelectionBar, useSelection } from './together/selection.js';
import { Together } from './together/together.js';
import { useStepping } from './use-stepping.js';

/** The queue or the history, with the open entry's card beside it. */
export function EntriesPage({ isHistory }: { isHistory: boolean }): ReactNode {
  const [, navigate] = useLocation();
  const openId = useRoute('/entries/:id')[1]?.id;
  const { values: filters } = useFilters();
  const query = usePaged<ReviewView>('entries', queryOf(filters, isHistory));
  const entries = query.data ?? [];
  const selection = useSelection(entries);
  const home = isHistory ? '/history' : '/';
  const hrefOf = ({ entryId }: ReviewView): string =>
    entryPath(entryId, searchOf({ ...filters, in: isHistory ? 'history' : '' }));
  const { previous, next } = useStepping(query, openId, hrefOf);

  // Only the first load opens a card unasked. A live arrival never does.
  const hasLoaded = useRef(false);
  useEffect(() => {
    if (hasLoaded.current || !query.data) return;
    hasLoaded.current = true;
    if (!openId && next && isWide()) navigate(next, { replace: true });
  });

  const name = isHistory ? 'history' : 'queue';
  const isEmpty = query.data !== undefined && entries.length === 0;
  const { together } = selection;
  return (
    <div className="entries" data-open={openId !== undefined || together !== null} data-empty={isEmpty}>
      <h1 className="for-readers">The {name}</h1>
      <div className="entry-list">
        <FilterBar isHistory={isHistory} entries={entries} />
        {!isHistory && entries.length > 0 && <SelectionBar selection={selection} />}
        {query.data ? (
          <RefreshFailure query={query} what={`The ${name}`} />
        ) : (
          <Waiting query={query} what={`the ${name}`} />
        )}
        {isEmpty && <NoEntries {...{ isHistory, home }} />}
        <ul aria-label="Entries" aria-busy={query.isPlaceholderData}>
          {entries.map((view) => (
            <EntryRow
              key={view.entryId}
              view={view}
              href={hrefOf(view)}
              isOpen={view.entryId === openId}
              selection={isHistory ? null : selection}
            />
          ))}
        </ul>
        <ShowMore query={query} />
      </div>
      <div className="entry-pane">
        <Link className="back" href={home + searchOf(filters)}>
          <ChevronLeft /> Back to the {name}
        </Link>
        {openId && <EntryPane key={openId} entryId={openId} next={next ?? previous} />}
        {together && <Together views={together} hrefOf={hrefOf} home={home + searchOf(filters)} />}
        {!openId && !together && next && (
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
