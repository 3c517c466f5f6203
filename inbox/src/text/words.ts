/** `update_customer_address` as `Update customer address`. */
export function titleOf(toolName: string): string {
  const words = toolName.replaceAll('_', ' ').trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Without the schema that an engine uses when none is named. */
export const tableName = (table: string): string => table.replace(/^(?:main|public)\./, '');

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const proposerName = (proposer: string | null): string => proposer ?? 'an unnamed agent';

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const;

/** Rounded down, in the largest unit of which there are two. A count below ten is followed by the next unit. */
export function roughDuration(ms: number): string {
  const place = UNITS.findIndex(([, each]) => ms >= 2 * each);
  const [unit, size] = UNITS[place] ?? ['s', 1000];
  const count = Math.max(0, Math.floor(ms / size));
  const finer = place >= 0 && count < 10 ? UNITS[place + 1] : undefined;
  const rest = finer ? Math.floor((ms % size) / finer[1]) : 0;
  return rest > 0 ? `${count} ${unit} ${rest} ${finer?.[0]}` : `${count} ${unit}`;
}
