import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReviewView } from '../api/types.js';
import { Text } from '../text/text.js';
import { Badge } from '../ui/tone.js';

const approversSoFar = ({ approvals }: ReviewView): string[] =>
  approvals.filter(({ kind }) => kind === 'approve').map(({ by }) => by);

export const progressOf = (view: ReviewView): string =>
  `${approversSoFar(view).length} of ${view.approvalsRequired} approvals`;

export function Approvers({ view }: { view: ReviewView }): ReactNode {
  if (view.approvalsRequired < 2) return null;
  const approved = approversSoFar(view);
  return (
    <section>
      <h3>{progressOf(view)}</h3>
      <ul className="chips">
        {view.reviewers?.map((name) => (
          <li key={name}>
            <Badge tone={approved.includes(name) ? 'good' : 'neutral'}>
              {approved.includes(name) && <Check role="img" aria-label="Approved by" />}
              <Text>{name}</Text>
            </Badge>
          </li>
        ))}
      </ul>
    </section>
  );
}
