import type { Interval, Metrics } from '../questions/metrics.js';
import { printing } from './printing.js';

// Given a date, date_trunc would make a timestamp with a zone of it.
const start = (period: string): string => `date_trunc('${period}', CAST({} AS timestamp))`;
const firstDay = (period: string): string => `CAST(${start(period)} AS date)`;
const part = (name: string): string => `CAST(date_part('${name}', {}) AS integer)`;
const interval = ({ count, unit }: Interval): string => `INTERVAL '${count} ${unit}'`;

export const metrics: Metrics = {
  hasTimeTypes: true,
  timestamp: 'CAST({} AS timestamp)',
  comparable: '{}',
  truncate: {
    microsecond: 'CAST({} AS timestamp)',
    millisecond: start('milliseconds'),
    second: start('second'),
    minute: start('minute'),
    hour: start('hour'),
    day: 'CAST({} AS date)',
    week: firstDay('week'),
    month: firstDay('month'),
    quarter: firstDay('quarter'),
    year: firstDay('year'),
  },
  part: {
    year: part('year'),
    quarter: part('quarter'),
    month: part('month'),
    day: part('day'),
    dow: part('isodow'),
    doy: part('doy'),
  },
  add: (step) => `{} + ${interval(step)}`,
  inZone: ({ name }) => `timezone(${printing.quoteString(name)}, CAST({} AS timestamptz))`,
  keepsZone: "CAST(pg_typeof({}) AS text) = 'timestamp with time zone'",
  calendar: (step) => `SELECT generate_series(b.lo, b.hi, ${interval(step)}) AS t FROM {} AS b`,
  daysFrom: (count) => `{} + generate_series(0, ${count - 1})`,
  // Not a double, which round(x, 2) does not take.
  dividend: '{} * 1.0',
  double: 'CAST({} AS double precision)',
  bigint: 'CAST({} AS bigint)',
  average: 'avg({})',
  percentile: ({ fraction, discrete, approximate }) =>
    approximate ? null : `percentile_${discrete ? 'disc' : 'cont'}(${fraction}) WITHIN GROUP (ORDER BY {})`,
  hasNullsLast: true,
  sortsBeforeGrouping: true,
  unionTypesNullsAsText: true,
  mostCtes: Number.POSITIVE_INFINITY,
};
