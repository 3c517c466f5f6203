import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { csvPath, readRows } from '../../api/rows.js';
import type { RowsQuery, StepView } from '../../api/types.js';
import type { Review } from '../../decide/use-review.js';
import { counted } from '../../text/words.js';
import { Choice } from '../../ui/choice.js';
import { oddRowsOf } from './odd-rows.js';
import { FEW_ROWS, type Many } from './summary.js';

interface RowToolsProps {
  readonly review: Review;
  readonly step: StepView;
  readonly many: Many;
  readonly filter: RowsQuery;
  /** How many rows pass the filter. */
  readonly total: number | undefined;
  narrow(filter: RowsQuery): void;
}

function kindsOf({ review: { view, now }, step, many }: RowToolsProps): Map<string, RowsQuery> {
  const odd = oddRowsOf(many);
  const staleNow = now?.stale.filter((each) => each.step === step.name).map(({ row }) => row) ?? [];
  const kinds = new Map<string, RowsQuery>([['All rows', {}]]);
  if (odd.length > 0) kinds.set('Rows that stand out', { rows: odd });
  if (staleNow.length > 0) kinds.set('Changed since', { rows: staleNow });
  if (view.outcome?.staleCount) kinds.set('Changed since', { only: 'stale' });
  if (many.leftOut > 0) kinds.set('Left out', { only: 'left-out' });
  if (many.corrected > 0) kinds.set('Corrected', { only: 'corrected' });
  return kinds;
}

export function RowTools(props: RowToolsProps): ReactNode {
  const { review, step, many, filter, total = 0, narrow } = props;
  const { view, corrections } = review;
  const [kind, setKind] = useState('All rows');
  const kinds = kindsOf(props);
  const leaveOut = useMutation({
    mutationFn: () => readRows(view, step, { ...filter, limit: many.count }),
  });
  const canLeaveOut = corrections.active && view.steps.length === 1 && total > 1 && total < many.count;
  return (
    <div className="row-tools">
      <h3>{counted(many.count, 'row')}</h3>
      {many.count > FEW_ROWS && (
        <input
          type="search"
          aria-label="Search the rows"
          placeholder="Search the rows"
          maxLength={200}
          value={filter.search ?? ''}
          onChange={({ target }) => narrow({ ...filter, search: target.value })}
        />
      )}
      {many.count > FEW_ROWS && kinds.size > 1 && (
        <Choice
          label="Which rows"
          value={kind}
          options={[...kinds.keys()].map((each) => [each, each])}
          onChoose={(chosen) => {
            setKind(chosen);
            narrow({ ...kinds.get(chosen), search: filter.search });
          }}
        />
      )}
      <a className="download" href={csvPath(view, step)} download>
        <Download /> Download CSV
      </a>
      {canLeaveOut && (
        <button
          type="button"
          className="link"
          onClick={() =>
            leaveOut.mutate(undefined, { onSuccess: ({ rows }) => corrections.leaveOut(rows, true) })
          }
        >
          Leave out these {counted(total, 'row')}
        </button>
      )}
      {leaveOut.isError && <p role="alert">They were not left out: {leaveOut.error.message}</p>}
    </div>
  );
}
