import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useEntry } from '../api/entries.js';
import { isRefusal } from '../api/request.js';
import { Text } from '../text/text.js';
import { Empty, Waiting } from '../ui/states.js';
import { Card } from './card.js';

/** `next` is the address of the entry to go on to, if there is one. */
export function EntryPane({ entryId, next }: { entryId: string; next: string | null }): ReactNode {
  const query = useEntry(entryId);
  if (query.data) return <Card latest={query.data} next={next} />;
  if (!isRefusal(query.error, 404)) return <Waiting query={query} what="the entry" />;
  return (
    <Empty icon={SearchX} title="This entry cannot be shown">
      <p>
        <Text>{query.error.message}</Text> Check the link, and that you are signed in to the right tenant.
      </p>
    </Empty>
  );
}
