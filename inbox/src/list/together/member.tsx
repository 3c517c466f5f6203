import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useWatchedEntry } from '../../api/entries.js';
import type { ReviewView } from '../../api/types.js';
import { progressOf } from '../../card/approvers.js';
import { standingOf } from '../../card/standing.js';
import { headlineOf, Subject } from '../../card/subject.js';
import { Alerts, Warnings } from '../../card/warnings.js';
import { Text } from '../../text/text.js';
import { proposerName } from '../../text/words.js';
import { Badge, Notice } from '../../ui/tone.js';
import { ValueLines } from '../value-lines.js';
import type { Result } from './use-verdicts.js';

interface MemberProps {
  readonly view: ReviewView;
  readonly href: string;
  /** Why it is left out of an approval. */
  readonly obstacle: string | null;
  readonly others: number;
  readonly result: Result | undefined;
}

export function Member(props: MemberProps): ReactNode {
  const { view, href, obstacle, others, result } = props;
  const rivals = others > 1 ? `${others} other entries are` : 'Another entry is';
  return (
    <li className="panel">
      <div className="section-heading">
        <h3>
          <Link href={href}>
            <Text>{headlineOf(view)}</Text>
          </Link>
        </h3>
        {result && !(result instanceof Error) && <Decided answer={result} />}
      </div>
      <Subject view={view} />
      {view.description && !view.links.undoes && (
        <p className="muted">
          <Text>{view.description}</Text>
        </p>
      )}
      {result instanceof Error && <Notice tone="bad" title={<Text>{result.message}</Text>} />}
      <Alerts view={view} />
      {obstacle && !result && <Notice tone="info" title={<Text>{obstacle}</Text>} />}
      <ValueLines view={view} isWhole />
      {others > 0 && !result && (
        <Notice tone="caution" title={`${rivals} waiting for the same ${view.isSet ? 'rows' : 'row'}`} />
      )}
      <Warnings view={view} />
      <p className="muted said">
        <Text>{`From ${proposerName(view.proposer)}${view.reason ? `, who says: ${view.reason}` : ''}`}</Text>
      </p>
    </li>
  );
}

/** It follows an approved write until that has run. */
function Decided({ answer }: { answer: ReviewView }): ReactNode {
  const view = useWatchedEntry(answer.entryId, 'watched', answer.execution === 'unexecuted').data ?? answer;
  const { tone, label } = standingOf(view);
  return <Badge tone={tone}>{view.status === 'pending' ? progressOf(view) : label}</Badge>;
}
