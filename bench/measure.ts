/** One line of the report: our figure beside a baseline from the same run. */
export interface Comparison {
  readonly name: string;
  readonly ours: string;
  readonly baseline: string;
  /** The target in words, with the ratio that was measured. */
  readonly target: string;
  /** Null for a figure that has no target. */
  readonly met: boolean | null;
}

export function tableOf(comparisons: readonly Comparison[]): string {
  const rows = comparisons.map(({ name, ours, baseline, target, met }) => {
    const verdict = met === null ? '' : met ? 'yes' : '**no**';
    return `| ${name} | ${ours} | ${baseline} | ${target} | ${verdict} |`;
  });
  return ['| Measure | Countersign | Baseline | Target | Met |', '|---|---|---|---|---|', ...rows].join('\n');
}

export function median(samples: readonly number[]) {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)] ?? Number.NaN;
}

export async function millisecondsOf(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Median milliseconds of each candidate. They take turns, so that a busy machine slows all alike. */
export async function takeTurns<Name extends string>(
  candidates: Record<Name, () => unknown>,
  { warmUp, rounds }: { warmUp: number; rounds: number },
) {
  const runs = Object.entries<() => unknown>(candidates).map(([name, work]) => ({
    name,
    work,
    samples: [] as number[],
  }));
  for (let round = -warmUp; round < rounds; round++) {
    for (const { work, samples } of runs) {
      const elapsed = await millisecondsOf(work);
      if (round >= 0) samples.push(elapsed);
    }
  }
  return Object.fromEntries(runs.map(({ name, samples }) => [name, median(samples)])) as Record<Name, number>;
}

/** A command that runs Node under a shell, since on Linux a direct child's peak memory starts at its parent's size. */
export function nodeWithOwnPeak(args: readonly string[]): [string, string[]] {
  return ['sh', ['-c', '"$@"; exit', 'sh', process.execPath, ...args]];
}

export const formatMs = (ms: number) => (ms < 1 ? `${(ms * 1000).toFixed(1)} µs` : `${ms.toFixed(2)} ms`);
