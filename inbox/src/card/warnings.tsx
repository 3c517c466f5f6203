import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ReviewView } from '../api/types.js';
import { entryPath } from '../shell/paths.js';
import { Text } from '../text/text.js';
import { Moment } from '../ui/time.js';
import { Notice } from '../ui/tone.js';
import { standingOf } from './standing.js';

const Sentences = ({ of }: { of: readonly string[] }): ReactNode =>
  [...new Set(of)].map((sentence) => (
    <p key={sentence}>
      <Text>{sentence}</Text>
    </p>
  ));

/** What the gateway found against the write. It stands above the agent's own words. */
export function Alerts({ view: { alerts, citations } }: { view: ReviewView }): ReactNode {
  if (alerts.length === 0) return null;
  const isMisplaced = citations.some(({ rows }) => rows?.some(({ isAnothers }) => isAnothers));
  return (
    <Notice
      tone="bad"
      title={
        isMisplaced ? 'The evidence is about someone or something else' : 'This conflicts with other data'
      }
    >
      <Sentences of={alerts} />
    </Notice>
  );
}

export function Warnings({ view }: { view: ReviewView }): ReactNode {
  const { twins, irreversible, status } = view;
  // The server names a twin by its id, which a link says better.
  const warnings = view.warnings.filter((warning) => !twins.some(({ entryId }) => warning.includes(entryId)));
  const count = warnings.length + twins.length;
  return (
    <>
      {irreversible && status === 'pending' && (
        <Notice tone="caution" title="This cannot be undone">
          <Sentences of={[irreversible]} />
        </Notice>
      )}
      {count > 0 && (
        <Notice tone="caution" title={count > 1 ? 'Warnings' : 'Warning'}>
          <Sentences of={warnings} />
          {twins.map((twin) => (
            <p key={twin.entryId}>
              <Link href={entryPath(twin.entryId)}>Another entry has the same values</Link> (
              {standingOf(twin).label.toLowerCase()}). It was proposed on <Moment at={twin.filedAt} />.
            </p>
          ))}
        </Notice>
      )}
    </>
  );
}
