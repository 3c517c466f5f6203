export interface PlanNode {
  readonly 'Node Type': string;
  readonly 'Plan Rows': number;
  readonly 'Startup Cost': number;
  readonly 'Total Cost': number;
  readonly Schema?: string;
  readonly 'Relation Name'?: string;
  readonly Plans?: readonly PlanNode[];
}

export interface Scan {
  readonly node: PlanNode;
  /** The part of it that runs before a LIMIT above is satisfied. */
  readonly share: number;
}

const READS_ALL_INPUT = /^(?:Sort|Aggregate|Hash|SetOp|WindowAgg)$/;

export function scansOf(node: PlanNode, share = 1): Scan[] {
  const type = node['Node Type'];
  const own =
    node['Relation Name'] !== undefined || /^(?:Function|Foreign) Scan$/.test(type) ? [{ node, share }] : [];
  const shareOf = (child: PlanNode): number => {
    if (READS_ALL_INPUT.test(type)) return 1;
    const running = child['Total Cost'] - child['Startup Cost'];
    if (type !== 'Limit' || running <= 0) return share;
    return share * Math.min(1, Math.max(0, node['Total Cost'] - child['Startup Cost']) / running);
  };
  return [...own, ...(node.Plans ?? []).flatMap((child) => scansOf(child, shareOf(child)))];
}

export const TABLE_SIZES = `
  SELECT (SELECT c.reltuples FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
          WHERE n.nspname = (t.name ->> 0)::name AND c.relname = (t.name ->> 1)::name)
  FROM pg_catalog.json_array_elements($1) WITH ORDINALITY t(name, position) ORDER BY position`;

/** A plan counts the rows that pass a filter, but a sequential scan reads its whole table. */
export function rowsScanned(scans: readonly Scan[], tableSizes: readonly number[]): number {
  const rows = scans.map(({ node, share }, index) => {
    const wholeTable = node['Node Type'] === 'Seq Scan' ? (tableSizes[index] ?? 0) : 0;
    return share * Math.max(node['Plan Rows'], wholeTable);
  });
  return Math.round(rows.reduce((sum, each) => sum + each, 0));
}
