/** The candidate that `written` is most likely a slip for, if any is close. Case is ignored. */
export function nearest(written: string, candidates: Iterable<string>): string | undefined {
  const slip = written.toLowerCase();
  let best: string | undefined;
  let fewest = Math.max(2, Math.floor(slip.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - slip.length) >= fewest || slip.length > 200) continue;
    const edits = editDistance(slip, candidate.toLowerCase());
    if (edits < fewest && edits < candidate.length) [best, fewest] = [candidate, edits];
  }
  return best;
}

/** A remedy for a name that is not among `candidates`. */
export function suggest(written: string, candidates: readonly string[]): string {
  const meant = nearest(written, candidates);
  if (meant !== undefined) return `Did you mean "${meant}"?`;
  return `Use one of: ${candidates.slice(0, 20).join(', ')}${candidates.length > 20 ? ', …' : '.'}`;
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++)
      row.push(
        Math.min((above[j] ?? 0) + (a[i] === b[j] ? 0 : 1), (above[j + 1] ?? 0) + 1, (row[j] ?? 0) + 1),
      );
    above = row;
  }
  return above[b.length] ?? 0;
}
