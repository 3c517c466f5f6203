import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useWatchedEntry } from '../../api/entries.js';
import type { Act, ReviewView } from '../../api/types.js';
import { progressOf } from '../../card/approvers.js';
import { standingOf } from '../../card/standing.js';
import { headlineOf, Subject } from '../../card/subject.js';
import { Text } from '../../text/text.js';
import { proposerName } from '../../text/words.js';
import { Badge, Notice } from '../../ui/tone.js';
import { ValueLines } from '../value-lines.js';
import type { Result } from './use-verdicts.js';

export const may = ({ actions }: ReviewView, act: Act): boolean =>
  actions.some((each) => each.act === act && each.denied === null);

/** Null if this summary shows all that approving the entry needs. */
export function whyNotWithOthers(view: ReviewView): string | null {
  if (!may(view, 'approve'))
    return view.actions.find(({ act }) => act === 'approve')?.denied ?? 'It cannot be approved.';
  return null;
}

export function Member(props: { view: ReviewView; href: string; result: Result | undefined }): ReactNode {
  const { view, href, result } = props;
  const obstacle = whyNotWithOthers(view);
  const warnings = [...new Set(view.warnings)].filter((warning) => warning !== obstacle);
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
      {result instanceof Error && <Notice tone="bad" title={<Text>{result.message}</Text>} />}
      {obstacle && <Notice tone="caution" title={<Text>{obstacle}</Text>} />}
      <ValueLines view={view} isWhole />
      {warnings.map((warning) => (
        <p key={warning} className="graded" data-tone="caution">
          <Text>{warning}</Text>
        </p>
      ))}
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
