import type { Interval, Metrics, Zone } from '../questions/metrics.js';

// A time is text, a Julian day or a Unix time, and 'auto' reads them all.
const written = (format: string, time = '{}', modifiers = ''): string =>
  `strftime('${format}', ${time}, 'auto'${modifiers})`;
const FULL = '%Y-%m-%dT%H:%M:%f';
const part = (format: string): string => `CAST(${written(format)} AS INTEGER)`;
const plus = (time: string, { count, unit }: Interval): string =>
  written(FULL, time, `, '${count} ${unit}'${unit === 'month' ? ", 'floor'" : ''}`);

/** A binary search, since SQLite knows no zones. */
function offsetAmong(shifts: ReturnType<Zone['shifts']>): string {
  if (shifts.length === 1) return `'${shifts[0]?.offset} second'`;
  const middle = shifts.length >> 1;
  const [before, after] = [shifts.slice(0, middle), shifts.slice(middle)].map(offsetAmong);
  return `iif(z.at < ${shifts[middle]?.at}, ${before}, ${after})`;
}

export const metrics: Metrics = {
  hasTimeTypes: false,
  timestamp: written(FULL),
  comparable: written(FULL),
  truncate: {
    microsecond: null,
    millisecond: written(FULL),
    second: written('%Y-%m-%dT%H:%M:%S'),
    minute: written('%Y-%m-%dT%H:%M:00'),
    hour: written('%Y-%m-%dT%H:00:00'),
    day: "date({}, 'auto')",
    week: "date({}, 'auto', '-6 day', 'weekday 1')",
    month: written('%Y-%m-01'),
    quarter: `date({}, 'auto', 'start of month', (-((${part('%m')} - 1) % 3)) || ' month')`,
    year: written('%Y-01-01'),
  },
  part: {
    year: part('%Y'),
    quarter: `(${part('%m')} + 2) / 3`,
    month: part('%m'),
    day: part('%d'),
    dow: part('%u'),
    doy: part('%j'),
  },
  add: (step) => plus('{}', step),
  inZone: (zone) =>
    written(
      FULL,
      '{}',
      `, (SELECT ${offsetAmong(zone.shifts())} FROM (SELECT unixepoch({}, 'auto') AS at) AS z)`,
    ),
  keepsZone: null,
  calendar: (step) => `
    WITH RECURSIVE _times (t, hi) AS (
      SELECT b.lo, b.hi FROM {} AS b
      UNION ALL SELECT ${plus('t', step)}, hi FROM _times WHERE ${plus('t', step)} <= hi)
    SELECT t FROM _times`,
  daysFrom: null,
  dividend: 'CAST({} AS REAL)',
  double: 'CAST({} AS REAL)',
  bigint: '{}',
  average: 'avg({})',
  // Its percentile_disc rounds down where the standard's rounds up.
  percentile: ({ fraction, discrete, approximate }) =>
    discrete || approximate ? null : `percentile_cont({}, ${fraction})`,
  hasNullsLast: true,
  sortsBeforeGrouping: false,
  unionTypesNullsAsText: false,
  mostCtes: Number.POSITIVE_INFINITY,
};
