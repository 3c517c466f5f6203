import { GRAINS, type Grain, isGrain, type Span } from '../../semantic/typed/time.js';
import type { Interval } from '../../sql/dialects/questions/metrics.js';
import { unsupported } from '../refusal.js';

export const isFiner = (a: Grain, b: Grain): boolean => GRAINS.indexOf(a) < GRAINS.indexOf(b);

export const finest = (grains: readonly (Grain | null)[]): Grain | null =>
  GRAINS.find((grain) => grains.includes(grain)) ?? null;

export const coarsest = (grains: readonly (Grain | null)[]): Grain | null =>
  GRAINS.findLast((grain) => grains.includes(grain)) ?? null;

const LENGTHS: Partial<Record<Grain, Interval>> = {
  second: { count: 1, unit: 'second' },
  minute: { count: 60, unit: 'second' },
  hour: { count: 3600, unit: 'second' },
  day: { count: 1, unit: 'day' },
  week: { count: 7, unit: 'day' },
  month: { count: 1, unit: 'month' },
  quarter: { count: 3, unit: 'month' },
  year: { count: 12, unit: 'month' },
};

export function intervalOf({ count, grain }: Span): Interval {
  const length = isGrain(grain) && LENGTHS[grain];
  if (!length) throw unsupported(`A window or a calendar cannot be counted in ${grain}.`);
  return { count: count * length.count, unit: length.unit };
}

export const back = ({ count, grain }: Span): Span => ({ count: -count, grain });

/** Moving by the span takes the start of each period to the start of another. */
export function isWholePeriods(span: Span, grain: Grain): boolean {
  const length = LENGTHS[grain];
  if (!length) return true;
  const { count, unit } = intervalOf(span);
  if (unit === length.unit) return count % length.count === 0;
  return !isFiner('day', grain) && unit !== 'second';
}

/** It also takes no two periods to one, as a month does with the last days of January. */
export const keepsPeriods = (span: Span, grain: Grain): boolean =>
  isWholePeriods(span, grain) && (intervalOf(span).unit !== 'month' || isFiner('week', grain));
