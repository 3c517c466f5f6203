import { quoted, refine, type Shape, text } from '../common/yaml/index.js';
import type { Duration } from './declared-write.js';

const DAY = 86_400_000;
const LONGEST = 366 * DAY;
const UNITS = [
  { symbol: 'd', ms: DAY, spelt: /^d(?:ays?)?$/ },
  { symbol: 'h', ms: 3_600_000, spelt: /^h(?:ours?|rs?)?$/ },
  { symbol: 'm', ms: 60_000, spelt: /^m(?:inutes?|ins?)?$/ },
  { symbol: 's', ms: 1000, spelt: /^s(?:econds?|ecs?)?$/ },
  { symbol: 'ms', ms: 1, spelt: /^ms$/ },
];

/** The length of `30m`, `1h 30m` or `2 days`; NaN if `duration` is nothing of the kind. */
export function durationMs(duration: Duration): number {
  const written = duration.trim().toLowerCase();
  if (!/^(?:\d{1,12}(?:\.\d{1,6})? ?[a-z]{1,7} ?){1,5}$/.test(written)) return Number.NaN;
  let total = 0;
  for (const [, count, unit = ''] of written.matchAll(/([\d.]+) ?([a-z]+)/g))
    total += Number(count) * (UNITS.find(({ spelt }) => spelt.test(unit))?.ms ?? Number.NaN);
  return Math.round(total);
}

/** It reads as the largest whole unit, so that `60m` and `1h` are one declaration. */
export const duration: Shape<Duration> = refine(
  text,
  (written, at) => {
    const ms = durationMs(written);
    if (Number.isNaN(ms))
      at.fault(`${quoted(written)} is not a duration.`, 'Write a number and a unit: 90s, 30m, 12h or 7d.');
    else if (ms < 1 || ms > LONGEST) at.fault(`${quoted(written)} is out of range.`, 'Use 1ms to 366d.');
    const unit = UNITS.find((each) => ms % each.ms === 0);
    return unit ? `${ms / unit.ms}${unit.symbol}` : written;
  },
  { type: 'string', examples: ['30m', '12h', '7d'] },
);
