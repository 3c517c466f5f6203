import type { ReactNode } from 'react';
import type { ApprovalTimes, WriteCounts } from '../api/types.js';
import { Text } from '../text/text.js';
import { counted, roughDuration, titleOf } from '../text/words.js';
import { Badge } from '../ui/tone.js';
import { Columns } from './columns.js';

const ENDINGS = [
  ['approved_unchanged', 'approved unchanged', 'good'],
  ['by_standing_order', 'by a Standing Order', 'info'],
  ['corrected', 'corrected', 'caution'],
  ['rejected', 'rejected', 'bad'],
  ['expired', 'expired', 'neutral'],
  ['withdrawn', 'withdrawn', 'neutral'],
] as const;

export const waitOf = (seconds: number | null): string =>
  seconds === null ? '–' : roughDuration(seconds * 1000);

/** Such as `1–5 min`, in the unit of the upper bound. */
function rangeOf(least: number, under: number | null): string {
  const [unit, size] = (under ?? least) > 3600 ? ['h', 3600] : ['min', 60];
  if (under === null) return `>${least / size} ${unit}`;
  return least === 0 ? `<${under / size} ${unit}` : `${least / size}–\u2060${under / size} ${unit}`;
}

export function Approvals({ times }: { times: ApprovalTimes }): ReactNode {
  const { count, median_seconds, p90_seconds, longest_seconds, histogram } = times;
  const columns = histogram.map((bucket, place) => ({
    label: rangeOf(histogram[place - 1]?.under_seconds ?? 0, bucket.under_seconds),
    count: bucket.count,
  }));
  return (
    <section>
      <h2>How long approvals took</h2>
      {count === 0 ? (
        <p className="muted">No person approved a write.</p>
      ) : (
        <>
          <Columns title="From proposal to approval" tone="info" columns={columns} />
          <p className="muted">
            Of {counted(count, 'approval')}, half came within about {waitOf(median_seconds)}, and nine in ten
            within {waitOf(p90_seconds)}. The longest took {waitOf(longest_seconds)}.
          </p>
        </>
      )}
    </section>
  );
}

function WriteRow({ write }: { write: WriteCounts }): ReactNode {
  const endings = ENDINGS.filter(([ending]) => write[ending] > 0);
  return (
    <li>
      <span className="write-name">
        <strong>
          <Text>{titleOf(write.tool)}</Text>
        </strong>{' '}
        {write.always_approved_unchanged && <Badge tone="good">Always approved unchanged</Badge>}
      </span>
      <span className="muted">{write.proposed.toLocaleString('en')} proposed</span>
      {endings.length > 0 && (
        <span className="shares">
          {endings.map(([ending, , tone]) => (
            <span key={ending} className="bar" data-tone={tone} style={{ flexGrow: write[ending] }} />
          ))}
        </span>
      )}
      <p className="readers muted">
        {endings.length === 0 && 'None is decided yet.'}
        {endings.map(([ending, words, tone]) => (
          <span key={ending} className="legend" data-tone={tone}>
            <b>{write[ending].toLocaleString('en')}</b> {words}{' '}
          </span>
        ))}
      </p>
    </li>
  );
}

export function Writes({ writes }: { writes: readonly WriteCounts[] }): ReactNode {
  return (
    <section>
      <h2>Which writes are approved unchanged</h2>
      {writes.length === 0 && <p className="muted">No write was proposed or decided.</p>}
      <ul className="rows ranking" aria-label="Writes">
        {writes.map((write) => (
          <WriteRow key={write.tool} write={write} />
        ))}
      </ul>
      {writes.some((write) => write.always_approved_unchanged) && (
        <p className="muted">A write that people never change may deserve a Standing Order.</p>
      )}
    </section>
  );
}
