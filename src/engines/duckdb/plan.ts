export interface PlanNode {
  readonly children: readonly PlanNode[];
  readonly extra_info?: { readonly 'Estimated Cardinality'?: string };
}

export const rowsScanned = (nodes: readonly PlanNode[]): number =>
  nodes.reduce(
    (sum, { children, extra_info }) =>
      sum +
      (children.length > 0 ? rowsScanned(children) : Number(extra_info?.['Estimated Cardinality']) || 0),
    0,
  );
