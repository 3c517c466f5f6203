import type { ReactNode } from 'react';
import type { ReviewView } from '../api/types.js';
import { Text } from '../text/text.js';
import { RowKey } from '../text/value.js';
import { titleOf } from '../text/words.js';

const ACTIONS = { create: 'New row in', update: 'Change to', delete: 'Delete from' } as const;

export const headlineOf = ({ write, links }: ReviewView): string =>
  links.undoes ? `Undo: ${titleOf(write)}` : titleOf(write);

/** The row that an entry is about. */
export function Subject({ view: { operation, table, key } }: { view: ReviewView }): ReactNode {
  return (
    <span className="subject">
      <span data-operation={operation}>{ACTIONS[operation]}</span> <Text>{table}</Text>
      {key && (
        <>
          {' · '}
          <RowKey of={key} />
        </>
      )}
    </span>
  );
}
