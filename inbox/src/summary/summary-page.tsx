import { useQuery } from '@tanstack/react-query';
import { ChartColumn } from 'lucide-react';
import type { ReactNode } from 'react';
import { serverNow } from '../api/clock.js';
import { get } from '../api/request.js';
import type { AuditSummary } from '../api/types.js';
import { useAddress } from '../ui/address.js';
import { Choice } from '../ui/choice.js';
import { Empty, RefreshFailure, Waiting } from '../ui/states.js';
import { type Column, Columns } from './columns.js';
import { PERIODS, type Period, periodNamed, startsOf, totalsBy } from './periods.js';
import { Refusals, TablesRead } from './reading.js';
import { Approvals, Writes, waitOf } from './writing.js';

const NAMES = ['period'] as const;
const OPTIONS = [...PERIODS].map(([value, { name }]) => [value, name] as const);
const LABELS: Record<Period['step'], Intl.DateTimeFormatOptions> = {
  hour: { timeStyle: 'short' },
  day: { day: 'numeric', month: 'short' },
};

interface Plotted {
  readonly period: Period;
  readonly starts: readonly Date[];
  readonly summary: AuditSummary;
}

async function fetchPlotted(period: Period): Promise<Plotted> {
  const starts = startsOf(period, serverNow());
  const summary = await get<AuditSummary>('summary', { from: starts[0]?.toISOString() ?? '' });
  return { period, starts, summary };
}

export function SummaryPage(): ReactNode {
  const { values, bind } = useAddress(NAMES);
  const period = periodNamed(values.period);
  const query = useQuery({
    queryKey: ['summary', period.name],
    queryFn: () => fetchPlotted(period),
    // Each costs the server a pass over the period's records.
    refetchOnWindowFocus: false,
  });
  return (
    <div className="page summary-page">
      <header className="page-header">
        <div>
          <h1>Summary</h1>
          <p>The log in figures: what agents read, what stopped them, and what became of their writes.</p>
        </div>
        <div className="summary-controls">
          <Choice label="Period" options={OPTIONS} {...bind('period')} />
          <button type="button" className="button" onClick={() => query.refetch()}>
            Refresh
          </button>
        </div>
      </header>
      {query.data ? (
        <>
          <RefreshFailure query={query} what="The summary" />
          <Plots {...query.data} />
        </>
      ) : (
        <Waiting query={query} what="the summary" />
      )}
    </div>
  );
}

function Plots({ period, starts, summary }: Plotted): ReactNode {
  const { reads, refusals, hours, approvals, writes } = summary;
  if (reads + refusals + writes.length === 0)
    return <Empty icon={ChartColumn} title="Nothing was recorded in this period" />;
  const over = (count: 'reads' | 'refusals'): Column[] =>
    totalsBy(starts, hours, count).map((total, place) => ({
      label: starts[place]?.toLocaleString(undefined, LABELS[period.step]) ?? '',
      count: total,
    }));
  const figures = [
    ['Reads', reads.toLocaleString('en')],
    ['Refusals', refusals.toLocaleString('en')],
    ['Writes proposed', writes.reduce((sum, { proposed }) => sum + proposed, 0).toLocaleString('en')],
    ['Median time to approve', waitOf(approvals.median_seconds)],
  ];
  return (
    <>
      <dl className="totals">
        {figures.map(([name, figure]) => (
          <div key={name} className="plot">
            <dt>{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      <div className="side-by-side">
        <Columns title={`Reads by ${period.step}`} tone="info" columns={over('reads')} />
        <Columns title={`Refusals by ${period.step}`} tone="caution" columns={over('refusals')} />
      </div>
      <div className="side-by-side">
        <TablesRead summary={summary} />
        <Refusals summary={summary} />
      </div>
      <div className="side-by-side">
        <Approvals times={approvals} />
        <Writes writes={writes} />
      </div>
    </>
  );
}
