import { Archive, Inbox, ListFilter } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Empty } from '../ui/states.js';
import { useFilters } from './filters.js';

export function NoEntries({ isHistory, home }: { isHistory: boolean; home: string }): ReactNode {
  const { order: _, ...filters } = useFilters().values;
  if (Object.values(filters).some(Boolean))
    return (
      <Empty icon={ListFilter} title="Nothing matches these filters">
        {filters.search && <p>Type a word, or its first three letters. Type a number in full.</p>}
        <Link href={home}>Clear the filters</Link>
      </Empty>
    );
  return isHistory ? (
    <Empty icon={Archive} title="Nothing has been decided yet">
      <p>Approved, rejected, withdrawn and expired writes are kept here.</p>
    </Empty>
  ) : (
    <Empty icon={Inbox} title="Nothing is waiting">
      <p>When an agent proposes a write, it appears here at once.</p>
    </Empty>
  );
}
