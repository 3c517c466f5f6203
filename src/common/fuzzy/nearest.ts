import { commonLengthWith } from './common-subsequence.js';

const LONGEST_SLIP = 200;

/** The candidate that `written` is most likely a slip for, if any is close. Case is ignored. */
export function nearest(written: string, candidates: Iterable<string>): string | undefined {
  const slip = written.toLowerCase();
  if (slip.length > LONGEST_SLIP) return undefined;
  const commonLength = commonLengthWith(slip);
  let best: string | undefined;
  let fewest = Math.max(2, Math.floor(slip.length / 3)) + 1;
  for (const candidate of candidates) {
    const lengthsApart = Math.abs(candidate.length - slip.length);
    if (lengthsApart >= fewest) continue;
    // A letter that is added or lost counts one, and one that is changed or moved a half more.
    const changed = Math.min(candidate.length, slip.length) - commonLength(candidate.toLowerCase());
    const slips = lengthsApart + 1.5 * changed;
    if (slips < fewest && slips < candidate.length) [best, fewest] = [candidate, slips];
  }
  return best;
}

/** A remedy for a name that is not among `candidates`. */
export function suggest(written: string, candidates: readonly string[]): string {
  const meant = nearest(written, candidates);
  if (meant !== undefined) return `Did you mean "${meant}"?`;
  return `Use one of: ${candidates.slice(0, 20).join(', ')}${candidates.length > 20 ? ', …' : '.'}`;
}
