import type { Plan } from '../engine.js';

interface PlanNode {
  readonly descriptor?: { readonly table?: string };
  /** A node that scans and filters has one for each step, the scan's first. Unknown is "NaN". */
  readonly estimates?: readonly { readonly outputRowCount: number | string }[];
  readonly children?: readonly PlanNode[];
}

export const EXPLAIN = 'EXPLAIN (TYPE LOGICAL, FORMAT JSON) ';

const NO_STATISTICS =
  'Trino has no statistics for a table that the query reads. Have its owner run ANALYZE on it.';

export function planOf(json: string): Plan {
  const rows = rowsScanned(JSON.parse(json));
  return Number.isNaN(rows)
    ? { rowsScanned: null, costUsd: null, unplanned: NO_STATISTICS }
    : { rowsScanned: rows, costUsd: null };
}

function rowsScanned({ descriptor, estimates, children = [] }: PlanNode): number {
  const own = descriptor?.table === undefined ? 0 : Number(estimates?.[0]?.outputRowCount);
  return children.reduce((sum, child) => sum + rowsScanned(child), own);
}
