/** A join of two nodes, which are tables or datasets. A path may cross it either way. */
export interface JoinEdge {
  readonly from: string;
  readonly to: string;
  /** One row of `to` can meet several rows of `from`. */
  readonly fromMany: boolean;
  readonly toMany: boolean;
  readonly preferred: boolean;
  /** The name by which `via` tells it from another join of the same two nodes. */
  readonly label?: string;
}

/** An edge in the direction of travel. */
export interface JoinStep<Edge extends JoinEdge> {
  readonly edge: Edge;
  readonly reversed: boolean;
  readonly from: string;
  readonly to: string;
  readonly fromMany: boolean;
  readonly toMany: boolean;
}

export interface JoinPath<Edge extends JoinEdge> {
  readonly steps: readonly JoinStep<Edge>[];
  /** From the first to the last, none twice. */
  readonly nodes: readonly string[];
  /** A row of the first node can come out more than once. */
  readonly repeatsRows: boolean;
  /** It pairs rows only because they have one parent, with no table that links them. */
  readonly sharesParent: boolean;
}

export function stepOver<Edge extends JoinEdge>(edge: Edge, reversed: boolean): JoinStep<Edge> {
  const { from, to, fromMany, toMany } = edge;
  return reversed
    ? { edge, reversed, from: to, to: from, fromMany: toMany, toMany: fromMany }
    : { edge, reversed, from, to, fromMany, toMany };
}
