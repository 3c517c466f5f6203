import type { ReactNode } from 'react';
import type { Term } from '../api/types.js';
import { Text } from '../text/text.js';

type Sentence = string | null | false;

export function Line({ of: sentences, muted }: { of: readonly Sentence[]; muted?: boolean }): ReactNode {
  const text = sentences.filter(Boolean).join(' ').trim();
  return (
    text && (
      <p className={muted ? 'muted' : undefined}>
        <Text>{text}</Text>
      </p>
    )
  );
}

export function Terms({ of: terms }: { of: readonly Term[] }): ReactNode {
  if (terms.length === 0) return null;
  return (
    <dl className="terms">
      {terms.map(({ about, says }) => (
        <div key={about + says}>
          <dt>
            <Text>{about}</Text>
          </dt>
          <dd>
            <Text>{says}</Text>
          </dd>
        </div>
      ))}
    </dl>
  );
}
