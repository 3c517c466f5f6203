// Each check's findings in one form, from which the text, Markdown and JUnit reports are written.

export interface Line {
  readonly name: string;
  /** The row's statuses, one for each of its section's `columns` after the first. */
  readonly statuses: readonly string[];
  /** `error`: no verdict could be reached. `skip`: there was nothing to judge, or it fails nothing. */
  readonly outcome: 'pass' | 'fail' | 'error' | 'skip';
  readonly notes: readonly string[];
}

export interface Section {
  readonly title: string;
  readonly verdict: 'passed' | 'failed' | 'skipped' | 'warning';
  readonly headline: string;
  readonly columns: readonly string[];
  readonly lines: readonly Line[];
}

export const isFailure = ({ outcome }: Line): boolean => outcome === 'fail' || outcome === 'error';

/** The lines that a reader should see first: failures, then those with something to say. */
export const notable = ({ lines }: Section): Line[] => [
  ...lines.filter(isFailure),
  ...lines.filter((line) => !isFailure(line) && line.notes.length > 0),
];

export const verdictOf = (ok: boolean): Section['verdict'] => (ok ? 'passed' : 'failed');

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Such as `5 valid, 4 violation`. */
export function tally(results: readonly { readonly status: string }[]): string {
  const counts = new Map<string, number>();
  for (const { status } of results) counts.set(status, (counts.get(status) ?? 0) + 1);
  return Array.from(counts, ([status, count]) => `${count} ${status}`).join(', ');
}
