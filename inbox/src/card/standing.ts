import type { ReviewView } from '../api/types.js';
import type { Tone } from '../ui/tone.js';

export interface Standing {
  readonly tone: Tone;
  readonly label: string;
}

const BY_EXECUTION: Record<NonNullable<ReviewView['execution']>, Standing> = {
  unexecuted: { tone: 'info', label: 'Approved, not yet run' },
  executed: { tone: 'good', label: 'Applied' },
  failed: { tone: 'bad', label: 'Failed' },
};

const BY_STATUS: Record<ReviewView['status'], Standing> = {
  pending: { tone: 'info', label: 'Waiting' },
  approved: { tone: 'good', label: 'Approved' },
  rejected: { tone: 'neutral', label: 'Rejected' },
  withdrawn: { tone: 'neutral', label: 'Withdrawn' },
  expired: { tone: 'neutral', label: 'Expired' },
};

const UNDONE: Standing = { tone: 'neutral', label: 'Undone' };

export const standingOf = ({
  status,
  execution,
  undoneBy,
}: Pick<ReviewView, 'status' | 'execution'> & { undoneBy?: string | null }): Standing =>
  undoneBy ? UNDONE : execution ? BY_EXECUTION[execution] : BY_STATUS[status];

export const VERBS = { approve: 'Approved', reject: 'Rejected', withdraw: 'Withdrawn' } as const;

/** Who settled it, such as `Approved by dana`. */
export function settlementOf({ status, standingOrder, decision, approvals }: ReviewView): string {
  if (standingOrder)
    return `Approved by Standing Order ${standingOrder.id}, version ${standingOrder.version}`;
  if (status === 'approved' && approvals.length > 0)
    return `Approved by ${approvals.map(({ by }) => by).join(', ')}`;
  if (decision) return `${VERBS[decision.kind]} by ${decision.by}`;
  return status === 'pending' ? 'Not yet decided' : 'Expired with no decision';
}

export const unvouchedCount = ({ fields, steps }: ReviewView): number =>
  steps
    .flatMap(({ many }) => many?.columns ?? [])
    .reduce((sum, { unvouched }) => sum + unvouched, fields.filter(({ vouchedFor }) => !vouchedFor).length);
