import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { RefileButton } from '../decide/refile-button.js';
import type { Review } from '../decide/use-review.js';
import { entryPath } from '../shell/paths.js';
import { Text } from '../text/text.js';
import { counted, proposerName, titleOf } from '../text/words.js';
import { Notice } from '../ui/tone.js';
import { StaleRows } from './stale-rows.js';

export function Staleness({ review }: { review: Review }): ReactNode {
  const { view, now } = review;
  if (view.status !== 'pending' || review.overtakenBy || !now?.staleCount) return null;
  const { stale, staleCount } = now;
  const isGone = stale.every(({ missing }) => missing);
  const rows = view.isSet ? counted(staleCount, 'row') : 'This row';
  const title = `${rows} ${staleCount > 1 ? 'have' : 'has'} ${isGone ? 'gone' : 'changed'} since this was proposed`;
  return (
    <Notice tone="bad" title={title} role="status">
      <StaleRows view={view} stale={stale} count={staleCount} tense="is now" />
      <p>If you approve it as it stands, it fails and nothing is written.</p>
      {(view.isSet || !isGone) && !view.links.undoes && <RefileButton review={review} />}
    </Notice>
  );
}

export function OthersWaiting({ review: { view, now } }: { review: Review }): ReactNode {
  if (view.status !== 'pending' || !now?.otherCount) return null;
  const { others, otherCount } = now;
  const who = otherCount > 1 ? `${otherCount.toLocaleString('en')} other entries are` : 'Another entry is';
  return (
    <Notice tone="caution" title={`${who} waiting for the same ${view.isSet ? 'rows' : 'row'}`}>
      {others.map(({ entryId, write, proposer, rows }) => (
        <p key={entryId}>
          <Link href={entryPath(entryId)}>
            <Text>{titleOf(write)}</Text>
          </Link>
          , proposed by <Text>{proposerName(proposer)}</Text>
          {view.isSet && `, for ${rows.toLocaleString('en')} of these rows`}
        </p>
      ))}
      {otherCount > others.length && <p>And {otherCount - others.length} more.</p>}
    </Notice>
  );
}
