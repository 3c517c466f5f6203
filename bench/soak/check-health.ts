import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { type Comparison, formatMs, median } from '../measure.js';
import { RECOVERY_MS, type Span } from './faults.js';
import type { Read } from './traffic.js';

const MOST_SLOWDOWN = 3;
const MOST_GROWTH = 1.1;

export const megabytesOf = async (pid?: number): Promise<number> =>
  Number((await promisify(execFile)('ps', ['-o', 'rss=', '-p', String(pid)])).stdout) / 1024;

export function tally(endings: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const ending of endings) counts.set(ending, (counts.get(ending) ?? 0) + 1);
  return [...counts].map(([ending, count]) => `${count} ${ending}`).join(', ');
}

function percentile(reads: readonly Read[], share: number): number {
  const times = reads.map(({ start, end }) => end - start).sort((a, b) => a - b);
  return times[Math.floor(times.length * share)] ?? Number.NaN;
}

/** A read belongs to an outage if it began in it, or was under way when it struck. */
export function checkReads(all: readonly Read[], quiet: Span, outages: readonly Span[]): Comparison[] {
  const meets = (read: Read) => outages.some(({ start, end }) => read.end >= start && read.start <= end);
  const calm = all.filter(({ start, end }) => start >= quiet.start && end <= quiet.end);
  const [within, outside] = [all.filter(meets), all.filter((read) => !meets(read))];
  const abused = outside.filter(({ start }) => start > quiet.end);
  const ratio = percentile(abused, 0.99) / percentile(calm, 0.99);
  const figures = (reads: Read[]) =>
    `${formatMs(percentile(reads, 0.99))} (median ${formatMs(percentile(reads, 0.5))}, ${reads.length} reads)`;
  const endings = (reads: Read[]) => tally(reads.map(({ ending }) => ending));
  const longest = within.reduce((most, { start, end }) => Math.max(most, end - start), 0);
  return [
    {
      name: "Other agents' 99th percentile, outside outages",
      ours: figures(abused),
      baseline: `${figures(calm)}, when quiet`,
      target: `at most ${MOST_SLOWDOWN}× (${ratio.toFixed(2)}×)`,
      met: ratio <= MOST_SLOWDOWN,
    },
    {
      name: 'Their reads outside outages',
      ours: endings(outside),
      baseline: 'none',
      target: 'all answered',
      met: outside.every(({ ending }) => ending === 'ok'),
    },
    {
      name: `Their reads in ${outages.length} outages, and the ${RECOVERY_MS / 1000} s after each`,
      ours: `${endings(within)}; the longest took ${formatMs(longest)}`,
      baseline: 'none',
      target: 'no wrong rows',
      met: within.every(({ ending }) => ending !== 'wrong rows'),
    },
  ];
}

/** `samples` were taken at even intervals under abuse. */
export function checkMemory(name: string, samples: readonly number[]): Comparison {
  const quarter = (n: number) =>
    median(samples.slice((samples.length * (n - 1)) / 4, (samples.length * n) / 4));
  return {
    name: `Memory of ${name}`,
    ours: `${Math.round(quarter(4))} MB in the last quarter; peak ${Math.round(Math.max(...samples))}`,
    baseline: `${Math.round(quarter(2))} MB in the second`,
    target: `at most ${MOST_GROWTH}× (${(quarter(4) / quarter(2)).toFixed(2)}×)`,
    met: quarter(4) <= MOST_GROWTH * quarter(2),
  };
}
