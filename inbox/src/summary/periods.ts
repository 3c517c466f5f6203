import type { HourCounts } from '../api/types.js';

export interface Period {
  readonly name: string;
  readonly step: 'hour' | 'day';
  readonly steps: number;
}

const WEEK: Period = { name: 'Last 7 days', step: 'day', steps: 7 };

/** By the address's `period`. */
export const PERIODS: ReadonlyMap<string, Period> = new Map([
  ['24h', { name: 'Last 24 hours', step: 'hour', steps: 24 }],
  ['', WEEK],
  ['30d', { name: 'Last 30 days', step: 'day', steps: 30 }],
  ['90d', { name: 'Last 90 days', step: 'day', steps: 90 }],
]);

export const periodNamed = (name: string): Period => PERIODS.get(name) ?? WEEK;

/** Where each hour or day begins, in the reviewer's own zone. The last is the one under way. */
export function startsOf({ step, steps }: Period, now: number): Date[] {
  return Array.from({ length: steps }, (_, place) => {
    const start = new Date(now);
    const ago = steps - 1 - place;
    if (step === 'hour') return new Date(start.setMinutes(0, 0, 0) - ago * 3_600_000);
    return new Date(start.getFullYear(), start.getMonth(), start.getDate() - ago);
  });
}

/** The sum of one count for each of `starts`. */
export function totalsBy(
  starts: readonly Date[],
  hours: readonly HourCounts[],
  count: 'reads' | 'refusals',
): number[] {
  const totals = starts.map(() => 0);
  for (const hour of hours) {
    const at = Date.parse(hour.start);
    const place = starts.findLastIndex((start) => start.getTime() <= at);
    if (place >= 0) totals[place] = (totals[place] ?? 0) + hour[count];
  }
  return totals;
}
