import { counted } from '../../common/counted.js';
export const listed = (items: readonly unknown[], last: 'and' | 'or'): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${last} ${items.at(-1)}`;

/** The parts that apply. */
export const present = (...parts: readonly (string | false | null | undefined)[]): string[] =>
  parts.flatMap((part) => part || []);

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1000],
] as const;

export function lengthOfTime(ms: number): string {
  const [unit, size] = UNITS.find(([, each]) => ms % each === 0) ?? ['millisecond', 1];
  return counted(ms / size, unit);
}

/** Inclusive bounds, or null if there are none. */
export function range(min: unknown, max: unknown): string | null {
  if (min != null && max != null) return `from ${min} to ${max}`;
  if (min != null) return `at least ${min}`;
  return max != null ? `at most ${max}` : null;
}
