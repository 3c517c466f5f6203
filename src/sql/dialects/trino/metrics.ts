import type { Interval, Metrics } from '../questions/metrics.js';
import { printing } from './printing.js';

// A bare `timestamp` keeps three digits, and a cast rounds: the last instant of a day would fall in the next.
const EXACT = 'CAST({} AS timestamp(12))';
const start = (period: string): string => `CAST(date_trunc('${period}', ${EXACT}) AS timestamp(6))`;
const firstDay = (period: string): string => `CAST(date_trunc('${period}', ${EXACT}) AS date)`;

// Each value keeps its own zone, and a plain cast would give that zone's clock.
const clockIn = (zone: string): string =>
  `CAST(at_timezone(CAST({} AS timestamp(6) with time zone), ${printing.quoteString(zone)}) AS timestamp(6))`;

/** `sequence` gives at most 10,000 values, so two of them are crossed. */
function calendar({ count, unit }: Interval): string {
  const time = `date_add('${unit}', ${count} * (high.n * 100 + low.n), b.lo)`;
  const hundreds = `greatest(date_diff('${unit}', b.lo, b.hi), 0) / ${count * 100}`;
  return `SELECT ${time} AS t FROM {} AS b
    CROSS JOIN UNNEST(sequence(0, ${hundreds})) AS high (n)
    CROSS JOIN UNNEST(sequence(0, 99)) AS low (n)
    WHERE ${time} <= b.hi`;
}

export const metrics: Metrics = {
  hasTimeTypes: true,
  timestamp: clockIn('UTC'),
  comparable: '{}',
  truncate: {
    microsecond: `CAST(substr(CAST(${EXACT} AS varchar), 1, 26) AS timestamp(6))`,
    millisecond: start('millisecond'),
    second: start('second'),
    minute: start('minute'),
    hour: start('hour'),
    day: `CAST(${EXACT} AS date)`,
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
    dow: 'day_of_week({})',
    doy: 'day_of_year({})',
  },
  add: ({ count, unit }) => `date_add('${unit}', ${count}, ${EXACT})`,
  inZone: ({ name }) => clockIn(name),
  keepsZone: "typeof({}) LIKE '%with time zone'",
  calendar,
  daysFrom: null,
  // A quotient or an average of decimals has no more digits than they have.
  dividend: 'CAST({} AS double)',
  double: 'CAST({} AS double)',
  bigint: '{}',
  average: 'avg(CAST({} AS double))',
  percentile: ({ fraction, discrete, approximate }) =>
    approximate && !discrete ? `approx_percentile(CAST({} AS double), ${fraction})` : null,
  hasNullsLast: true,
  sortsBeforeGrouping: false,
  unionTypesNullsAsText: false,
  mostCtes: Number.POSITIVE_INFINITY,
};
