import type { ReactNode } from 'react';
import type { FieldView } from '../api/types.js';
import { Text } from '../text/text.js';
import { Value } from '../text/value.js';
import { counted } from '../text/words.js';
import { currencyOf, type Draft, draftOf } from './draft.js';
import type { Review } from './use-review.js';

/** Characters of a long text that are shown on each side of what changed. */
const CONTEXT = 24;
const MOST_NAMED = 8;

function excerpt(text: string, other: string): string {
  const [own, others] = [[...text], [...other]];
  const shortest = Math.min(own.length, others.length);
  let [head, tail] = [0, 0];
  while (head < shortest && own[head] === others[head]) head++;
  while (tail < shortest - head && own.at(-1 - tail) === others.at(-1 - tail)) tail++;
  const from = head > 2 * CONTEXT ? head - CONTEXT : 0;
  const to = own.length - (tail > 2 * CONTEXT ? tail - CONTEXT : 0);
  return `${from > 0 ? '…' : ''}${own.slice(from, to).join('')}${to < own.length ? '…' : ''}`;
}

function Side({ field, draft, other }: { field: FieldView; draft: Draft; other: Draft }): ReactNode {
  if (draft.mode === 'omit') return <span className="absent">left out</span>;
  if (draft.mode === 'null') return <Value of={null} />;
  if (field.relative) return <Value of={`add ${draft.text}`} />;
  const currency = currencyOf(field);
  return <Value of={currency ? `${draft.text} ${currency}` : excerpt(draft.text, other.text)} />;
}

/** All that an approval would send, beside its button: the inputs themselves may be off the screen. */
export function CorrectionSummary({ review: { corrections } }: { review: Review }): ReactNode {
  if (corrections.count === 0) return null;
  const leftOut = [...corrections.leftOut.values()];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls when it is long
    <section className="correction-summary" aria-label="Your corrections" tabIndex={0}>
      {corrections.edits.map(({ field, draft }) => (
        <p key={field.name}>
          <span className="muted">
            <Text>{field.place?.label ? `${field.name} (${field.place.label})` : field.name}</Text>:{' '}
            <Side field={field} draft={draftOf(field)} other={draft} /> becomes
          </span>{' '}
          <strong>
            <Side field={field} draft={draft} other={draftOf(field)} />
          </strong>
        </p>
      ))}
      {leftOut.length > 0 && (
        <p>
          <strong>{counted(leftOut.length, 'row')} left out: </strong>
          <Text>
            {leftOut
              .slice(0, MOST_NAMED)
              .map(({ row, label }) => (label ? `row ${row} (${label})` : `row ${row}`))
              .join(', ')}
          </Text>
          {leftOut.length > MOST_NAMED && ` and ${(leftOut.length - MOST_NAMED).toLocaleString('en')} more`}
        </p>
      )}
    </section>
  );
}
