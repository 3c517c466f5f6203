import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import type { ReviewView } from '../api/types.js';
import { Text } from '../text/text.js';
import { proposerName } from '../text/words.js';

/** Folded if it is long, so that an agent's words cannot push the warnings and the change off the screen. */
export function Reason({ view: { reason, proposer } }: { view: ReviewView }): ReactNode {
  const quote = useRef<HTMLQuoteElement>(null);
  const [isOpen, setOpen] = useState(false);
  const [isCut, setCut] = useState(false);
  useLayoutEffect(() => {
    const box = quote.current;
    if (!box) return;
    const measure = (): void => setCut(box.scrollHeight > box.clientHeight + 1);
    const observer = new ResizeObserver(measure);
    observer.observe(box);
    measure();
    return () => observer.disconnect();
  }, []);
  return (
    <figure className="reason">
      <blockquote ref={quote} data-folded={!isOpen}>
        {reason ? <Text>{reason}</Text> : <span className="muted">No reason was given.</span>}
      </blockquote>
      {(isCut || isOpen) && (
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show less' : 'Show the whole reason'}
        </button>
      )}
      <figcaption>
        Proposed by <Text>{proposerName(proposer)}</Text>
        {reason && '. Nothing checks these words.'}
      </figcaption>
    </figure>
  );
}
