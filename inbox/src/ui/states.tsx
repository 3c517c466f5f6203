import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import { CloudOff, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Text } from '../text/text.js';
import { Notice } from './tone.js';

export function Empty(props: { icon: LucideIcon; title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <props.icon />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

interface Unanswered {
  readonly error: Error | null;
  refetch(): unknown;
}

/** What stands in for data that has not come. */
export function Waiting({ query, what }: { query: Unanswered; what: string }): ReactNode {
  if (!query.error)
    return (
      <p className="empty loading" role="status">
        Loading {what}…
      </p>
    );
  return (
    <Empty icon={CloudOff} title={`Could not load ${what}`}>
      <p role="alert">
        <Text>{query.error.message}</Text>
      </p>
      <button type="button" className="button" onClick={() => query.refetch()}>
        Try again
      </button>
    </Empty>
  );
}

/** Goes above data that is still shown although it could not be read again. */
export function RefreshFailure(props: {
  query: Unanswered & { isRefetchError: boolean };
  what: string;
}): ReactNode {
  const { query, what } = props;
  if (!query.isRefetchError) return null;
  return (
    <Notice tone="bad" title={`${what} could not be refreshed, and may be out of date`} role="alert">
      <p>
        <Text>{query.error?.message ?? ''}</Text>
      </p>
    </Notice>
  );
}

export function ShowMore({ query }: { query: UseInfiniteQueryResult }): ReactNode {
  if (!query.hasNextPage) return null;
  return (
    <div className="show-more">
      {query.isFetchNextPageError && <p role="alert">The next page did not load.</p>}
      <button
        type="button"
        className="button"
        disabled={query.isFetchingNextPage}
        onClick={() => query.fetchNextPage()}
      >
        Show more
      </button>
    </div>
  );
}
