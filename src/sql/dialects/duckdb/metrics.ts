import type { Interval, Metrics } from '../questions/metrics.js';
import { printing } from './printing.js';

const start = (period: string): string => `date_trunc('${period}', {})`;
const firstDay = (period: string): string => `CAST(${start(period)} AS DATE)`;
const interval = ({ count, unit }: Interval): string => `INTERVAL '${count} ${unit}'`;

export const metrics: Metrics = {
  hasTimeTypes: true,
  timestamp: 'CAST({} AS TIMESTAMP)',
  comparable: '{}',
  truncate: {
    microsecond: 'CAST({} AS TIMESTAMP)',
    millisecond: start('millisecond'),
    second: start('second'),
    minute: start('minute'),
    hour: start('hour'),
    day: 'CAST({} AS DATE)',
    week: firstDay('week'),
    month: firstDay('month'),
    quarter: firstDay('quarter'),
    year: firstDay('year'),
  },
  part: {
    year: 'year({})',
    quarter: 'quarter({})',
    month: 'month({})',
    day: 'day({})',
    dow: 'isodow({})',
    doy: 'dayofyear({})',
  },
  add: (step) => `{} + ${interval(step)}`,
  inZone: ({ name }) => `timezone(${printing.quoteString(name)}, CAST({} AS TIMESTAMPTZ))`,
  keepsZone: "typeof({}) = 'TIMESTAMP WITH TIME ZONE'",
  calendar: (step) => `SELECT unnest(generate_series(b.lo, b.hi, ${interval(step)})) AS t FROM {} AS b`,
  daysFrom: (count) => `{} + CAST(unnest(range(${count})) AS INTEGER)`,
  dividend: '{}',
  double: 'CAST({} AS DOUBLE)',
  bigint: 'CAST({} AS BIGINT)',
  average: 'avg({})',
  percentile({ fraction, discrete, approximate }) {
    if (discrete) return approximate ? null : `quantile_disc({}, ${fraction})`;
    // Of decimals, these would give a decimal with no more digits.
    return `${approximate ? 'approx_quantile' : 'quantile_cont'}(CAST({} AS DOUBLE), ${fraction})`;
  },
  hasNullsLast: true,
  sortsBeforeGrouping: false,
  unionTypesNullsAsText: false,
  mostCtes: Number.POSITIVE_INFINITY,
};
