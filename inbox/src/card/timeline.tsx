import type { ReactNode } from 'react';
import type { ReviewView } from '../api/types.js';
import { Text } from '../text/text.js';
import { proposerName } from '../text/words.js';
import { Moment } from '../ui/time.js';
import { settlementOf, VERBS } from './standing.js';

function eventsOf(view: ReviewView): { at: string; what: string }[] {
  const { status, approvals, decidedAt, expiresAt } = view;
  const isToldByApprovals = approvals.length > 0 && (status === 'approved' || status === 'rejected');
  const last = status === 'pending' ? 'Expires' : settlementOf(view);
  return [
    { at: view.filedAt, what: `Proposed by ${proposerName(view.proposer)}` },
    ...approvals.map(({ kind, by, reason, at }) => ({
      at,
      what: `${VERBS[kind]} by ${by}${reason ? `: ${reason}` : ''}`,
    })),
    ...(isToldByApprovals ? [] : [{ at: decidedAt ?? expiresAt, what: last }]),
  ];
}

/** The protocol asks that a reviewer can see its three numbers. The card itself says the same in words. */
const particularsOf = ({ entryId, hash, table, confidence }: ReviewView): string[] => [
  `Entry       ${entryId}`,
  `Hash        ${hash}`,
  `Table       ${table}`,
  `Confidence  aggregate ${confidence.aggregate}, populated ${confidence.populated ?? 'none'}, empty fields ${confidence.emptyFields}`,
];

export function Timeline({ view, isUnchecked }: { view: ReviewView; isUnchecked: boolean }): ReactNode {
  return (
    <section className="record">
      <h3>Record</h3>
      <dl className="figures">
        {eventsOf(view).map(({ at, what }) => (
          <div key={what}>
            <dt>
              <Text>{what}</Text>
            </dt>
            <dd>
              <Moment at={at} />
            </dd>
          </div>
        ))}
      </dl>
      {isUnchecked && (
        <p className="muted">
          The values were not compared with the database just now. If a row has changed, nothing is written.
        </p>
      )}
      <details>
        <summary>Technical details</summary>
        <pre>
          <Text>{particularsOf(view).join('\n')}</Text>
        </pre>
      </details>
    </section>
  );
}
