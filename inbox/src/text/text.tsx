import { Fragment, type ReactNode } from 'react';
import { reveal, type TextKind } from './reveal.js';

/** Anyone's words. They stay text, hide nothing, and cannot reorder the page around them. */
export function Text({ children, kind = 'prose' }: { children: string; kind?: TextKind }): ReactNode {
  return (
    <bdi className="text">
      {reveal(children, kind).map(({ text, standIn, offset }) => (
        <Fragment key={offset}>
          {standIn === null ? (
            text
          ) : (
            <span className="unseen" title="A character that would not be visible, or would pass for another">
              {standIn}
            </span>
          )}
          {standIn !== null && text === '\n' && <br />}
        </Fragment>
      ))}
    </bdi>
  );
}
