import type { Metrics } from '../questions/metrics.js';

const start = (format: string): string => `CAST(DATE_FORMAT({}, '%Y-%m-%d ${format}') AS DATETIME)`;

export const metrics: Metrics = {
  hasTimeTypes: true,
  timestamp: 'CAST({} AS DATETIME(6))',
  comparable: '{}',
  truncate: {
    microsecond: 'CAST({} AS DATETIME(6))',
    millisecond: "CAST(LEFT(DATE_FORMAT({}, '%Y-%m-%d %H:%i:%s.%f'), 23) AS DATETIME(3))",
    second: start('%H:%i:%s'),
    minute: start('%H:%i:00'),
    hour: start('%H:00:00'),
    day: 'CAST({} AS DATE)',
    week: 'DATE_SUB(CAST({} AS DATE), INTERVAL WEEKDAY({}) DAY)',
    month: "CAST(DATE_FORMAT({}, '%Y-%m-01') AS DATE)",
    quarter: 'DATE_ADD(MAKEDATE(YEAR({}), 1), INTERVAL (QUARTER({}) - 1) QUARTER)',
    year: 'MAKEDATE(YEAR({}), 1)',
  },
  part: {
    year: 'YEAR({})',
    quarter: 'QUARTER({})',
    month: 'MONTH({})',
    day: 'DAYOFMONTH({})',
    dow: 'WEEKDAY({}) + 1',
    doy: 'DAYOFYEAR({})',
  },
  add: ({ count, unit }) => `DATE_ADD({}, INTERVAL ${count} ${unit})`,
  // CONVERT_TZ gives NULL unless the server's tables of zones were loaded, which by default they are not.
  inZone(zone) {
    const shifts = zone.shifts();
    const starts = shifts.map(({ at }, index) => (index === 0 ? 0 : at));
    const offset = `ELT(INTERVAL(UNIX_TIMESTAMP({}), ${starts}), ${shifts.map((shift) => shift.offset)})`;
    return `DATE_ADD(CAST({} AS DATETIME(6)), INTERVAL ${offset} SECOND)`;
  },
  keepsZone: null,
  // MariaDB ends a recursive CTE after 1,000 rounds, with only a warning.
  calendar: ({ count, unit }) => `
    SELECT DATE_ADD(b.lo, INTERVAL ((n.i - 1) * ${count}) ${unit}) AS t
    FROM {} AS b, JSON_TABLE(
      CONCAT('[0', REPEAT(',0', TIMESTAMPDIFF(${unit}, b.lo, b.hi) DIV ${count}), ']'),
      '$[*]' COLUMNS (i FOR ORDINALITY)) AS n`,
  daysFrom: null,
  // A quotient or an average of exact numbers has only four more digits than they have.
  dividend: 'CAST({} AS DOUBLE)',
  double: 'CAST({} AS DOUBLE)',
  bigint: 'CAST({} AS SIGNED)',
  average: 'AVG(CAST({} AS DOUBLE))',
  percentile: () => null,
  hasNullsLast: false,
  sortsBeforeGrouping: false,
  unionTypesNullsAsText: false,
  mostCtes: 64,
};
