import type { ReactNode } from 'react';
import { useRows } from '../api/rows.js';
import type { ReviewView, StaleRow, StepView } from '../api/types.js';
import { RowName } from '../text/row-name.js';
import { Text } from '../text/text.js';
import { Value } from '../text/value.js';
import { counted } from '../text/words.js';

const MOST_SHOWN = 5;

interface StaleRowsProps {
  readonly view: ReviewView;
  readonly stale: readonly StaleRow[];
  readonly count: number;
  readonly tense: 'is now' | 'had become';
}

export function Differences(props: {
  of: Pick<StaleRow, 'missing' | 'changes'>;
  tense: StaleRowsProps['tense'];
}): ReactNode {
  const { missing, changes } = props.of;
  if (missing) return "It was deleted, or is no longer among the proposer's rows.";
  if (changes.length === 0) return "It no longer meets the write's condition.";
  return changes.map(({ field, expected, found }) => (
    <span key={field}>
      <Text>{field}</Text> was <Value of={expected} /> and {props.tense}{' '}
      <strong>
        <Value of={found} />
      </strong>
      .{' '}
    </span>
  ));
}

export function StaleRows(props: StaleRowsProps): ReactNode {
  const shown = props.stale.slice(0, MOST_SHOWN);
  return (
    <>
      {props.view.steps.map((step) => {
        const stale = shown.filter((each) => each.step === step.name);
        return stale.length > 0 && <OfStep key={step.name} {...props} step={step} stale={stale} />;
      })}
      {props.count > shown.length && (
        <p>And {counted(props.count - shown.length, 'more row')}, marked below.</p>
      )}
    </>
  );
}

function OfStep({ view, step, stale, tense }: StaleRowsProps & { step: StepView }): ReactNode {
  const named = useRows(view, step, { rows: stale.map(({ row }) => row) }).data?.rows;
  return stale.map((each) => (
    <p key={each.row}>
      {view.isSet && (
        <>
          <RowName
            label={step.many ? named?.find(({ row }) => row === each.row)?.label : step.label}
            rowKey={each.key}
            table={step.table}
          />
          {': '}
        </>
      )}
      <Differences of={each} tense={tense} />
    </p>
  ));
}
