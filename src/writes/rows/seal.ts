import type { Step } from './row.js';
import { type Origin, summaryOf } from './summary.js';

/** The step as an entry keeps it, with its rows numbered from 1. `origin` is null for one row. */
export function sealed({ filed, rows: given }: Step, origin: Origin | null): Step {
  const rows = given.map((row, index) => (row.number === index + 1 ? row : { ...row, number: index + 1 }));
  if (!origin) {
    const { key = [], held = [], sources = [], notes } = rows[0] ?? {};
    return { filed: { ...filed, key, row: held, sources, ...(notes && { notes }), many: null }, rows };
  }
  const numbers = new Map(given.map(({ number }, index) => [number, index + 1]));
  const sources = new Map(rows.flatMap((row) => row.sources.map((source) => [source.field, source])));
  const citations = filed.citations.map((citation) => ({
    ...citation,
    forRow: numbers.get(citation.forRow ?? 0) ?? 0,
  }));
  const many = summaryOf(filed, rows, origin);
  return { filed: { ...filed, key: [], row: [], sources: [...sources.values()], citations, many }, rows };
}
