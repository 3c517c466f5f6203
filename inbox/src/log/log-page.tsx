import { ListFilter, ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { usePaged } from '../api/paged.js';
import type { LogRecord } from '../api/types.js';
import { instantOf } from '../ui/address.js';
import { Empty, RefreshFailure, ShowMore, Waiting } from '../ui/states.js';
import { LogFilters, useLogFilters } from './log-filters.js';
import { LogRow } from './log-row.js';

export function LogPage(): ReactNode {
  const { values } = useLogFilters();
  const { from, to, ...names } = values;
  const query = usePaged<LogRecord>('log', {
    ...names,
    from: instantOf(from, 'start'),
    before: instantOf(to, 'end'),
  });
  return (
    <div className="page">
      <header className="page-header log-header">
        <div>
          <h1>Log</h1>
          <p>What agents read and what they were refused, newest first. It holds no rows.</p>
        </div>
        <button type="button" className="button" onClick={() => query.refetch()}>
          Refresh
        </button>
      </header>
      <LogFilters records={query.data ?? []} />
      {query.data ? (
        <RefreshFailure query={query} what="The log" />
      ) : (
        <Waiting query={query} what="the log" />
      )}
      {query.data?.length === 0 &&
        (Object.values(values).some(Boolean) ? (
          <Empty icon={ListFilter} title="Nothing matches these filters">
            <p>A name must be typed in full.</p>
            <Link href="/log">Clear the filters</Link>
          </Empty>
        ) : (
          <Empty icon={ScrollText} title="Nothing has been recorded yet" />
        ))}
      <ul className="rows" aria-label="Records" aria-busy={query.isPlaceholderData}>
        {query.data?.map((record) => (
          <LogRow key={record.seq} record={record} />
        ))}
      </ul>
      <ShowMore query={query} />
    </div>
  );
}
