import { InvalidArgumentError } from 'commander';

const DAY_MS = 86_400_000;

/** Reads a UTC date as the instant at which it starts, or at which it is over. */
export function dayEdge(edge: 'start' | 'end'): (text: string) => string {
  return (text) => {
    const day = text.trim();
    const start = /^\d{4}-\d\d-\d\d$/.test(day) ? Date.parse(day) : Number.NaN;
    // Date takes 30 February for a day in March.
    if (Number.isNaN(start) || !new Date(start).toISOString().startsWith(day))
      throw new InvalidArgumentError('Give a date, such as 2026-01-31.');
    return new Date(edge === 'start' ? start : start + DAY_MS).toISOString();
  };
}
