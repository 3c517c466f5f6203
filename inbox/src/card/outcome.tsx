import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Json, ReviewView } from '../api/types.js';
import { SET_NULL } from '../decide/draft.js';
import { entryPath } from '../shell/paths.js';
import { sameJson } from '../text/json-value.js';
import { Text } from '../text/text.js';
import { NamedValues, Value } from '../text/value.js';
import { counted } from '../text/words.js';
import { Notice } from '../ui/tone.js';
import { StaleRows } from './stale-rows.js';
import { settlementOf, standingOf } from './standing.js';

function whatBecameOf({ status, execution, outcome, isSet }: ReviewView): string {
  if (execution === 'unexecuted') return 'It runs as soon as a gateway for this database picks it up.';
  if (status !== 'approved') return 'Nothing was written.';
  // The message has the changes too, but cut short, and the card draws them whole.
  if (outcome?.code === 'source-changed' && outcome.changes.length > 0)
    return 'A looked-up value changed after the write was proposed. Nothing was written.';
  if (outcome?.staleCount || outcome?.changes.length)
    return `${isSet ? counted(outcome.staleCount, 'row') : 'The row'} changed after the write was proposed. Nothing was written.`;
  return outcome?.message ?? (execution === 'failed' ? 'The write failed.' : 'The write was applied.');
}

function LateCorrection({ value }: { value: Json }): ReactNode {
  if (value === null) return <span className="absent">left out</span>;
  return <Value of={sameJson(value, SET_NULL) ? null : value} />;
}

export function Outcome({ view }: { view: ReviewView }): ReactNode {
  if (view.status === 'pending') return null;
  const { decision, outcome, lateCorrections } = view;
  const title = `${settlementOf(view)}${view.execution === 'failed' ? ', but the write failed' : ''}`;
  return (
    <Notice tone={standingOf(view).tone} title={<Text>{title}</Text>} role="status">
      {decision?.reason && (
        <p>
          “<Text>{decision.reason}</Text>”
        </p>
      )}
      <p>
        <Text>{whatBecameOf(view)}</Text>
      </p>
      {outcome && (
        <StaleRows view={view} stale={outcome.stale} count={outcome.staleCount} tense="had become" />
      )}
      {outcome?.staleCount === 0 &&
        outcome.changes.map(({ field, expected, found }) => (
          <p key={field}>
            <Text>{field}</Text> was <Value of={expected} /> on this card, but <Value of={found} /> when the
            write ran.
          </p>
        ))}
      {lateCorrections && (
        <>
          <p>These corrections came after the deadline. A resubmission starts from them.</p>
          <NamedValues
            rows={Object.entries(lateCorrections).map(([name, value]) => ({
              name,
              value: <LateCorrection value={value} />,
            }))}
          />
        </>
      )}
    </Notice>
  );
}

export function RelatedEntries({ view: { links } }: { view: ReviewView }): ReactNode {
  const related = [
    [links.undoes, 'See the write that this undoes'],
    [links.supersedes, 'See the earlier entry that this replaces'],
    [links.supersededBy, 'See the entry that replaces this one'],
    [links.undos.at(-1), 'See the undo that was filed'],
  ] as const;
  return related.map(
    ([entryId, label]) =>
      entryId && (
        <Link key={`${label}${entryId}`} className="related" href={entryPath(entryId)}>
          {label}
        </Link>
      ),
  );
}
