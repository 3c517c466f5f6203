import type { ColumnRef, Expr, Identifier } from '../../sql/syntax/tree.js';
import type { Dataset, Dimension } from './dataset.js';
import type { TypedMetric } from './metric.js';
import type { DatePart } from './time.js';

/** A dimension as a request or a filter names it, with any suffix taken off. */
export interface DimensionName {
  /** In the source's own style, or `metric_time`. */
  readonly name: string;
  /** A `Grain`, or a custom grain. */
  readonly grain: string | null;
  readonly part: DatePart | null;
}

/** What a name in an expression stands for. */
export type Reference =
  /** A stored column. Where the dataset is not the expression's own, it has to be joined. */
  | { readonly kind: 'column'; readonly dataset: Dataset; readonly column: Identifier }
  /** Only in filters: which dimension it is depends on the measure that is filtered. See `findDimension`. */
  | ({ readonly kind: 'dimension' } & DimensionName)
  /** dbt's `Metric()`: the metric grouped by the entities `by`, which are named as dimensions are, and left-joined on them. */
  | { readonly kind: 'metric'; readonly metric: TypedMetric; readonly by: readonly string[] }
  /** Cube's `sub_query`: the metric grouped by the primary key of `dataset`, and left-joined on it. */
  | { readonly kind: 'per-row'; readonly metric: TypedMetric; readonly dataset: Dataset }
  /** Cube's `switch`: the value that the request sets it to. */
  | { readonly kind: 'switch'; readonly dimension: Dimension }
  /** Only in a derived metric's expression. */
  | { readonly kind: 'input'; readonly index: number };

/** Parsed SQL. Every name in it is in `references`, but for those that a subquery or a lambda of its own binds. */
export interface Expression {
  readonly tree: Expr;
  readonly references: ReadonlyMap<ColumnRef, Reference>;
}

/** A copy of the tree that shares no expression with it, and has what `replace` gives in place of each reference. */
export function substitute(
  { tree, references }: Expression,
  replace: (reference: Reference, node: ColumnRef) => Expr,
): Expr {
  return copyTree(tree, (node) => {
    const reference = node.kind === 'column' && references.get(node);
    return reference ? replace(reference, node) : undefined;
  });
}

/** A deep copy of any part of a syntax tree. Where `replace` gives a node, that stands for the original. */
export function copyTree<Node>(
  node: Node,
  replace: (node: Expr) => Expr | undefined = () => undefined,
): Node {
  if (typeof node !== 'object' || node === null) return node;
  if (Array.isArray(node)) return node.map((item) => copyTree(item, replace)) as Node;
  const replaced = 'kind' in node ? replace(node as unknown as Expr) : undefined;
  if (replaced) return replaced as Node;
  const copy = { ...node };
  for (const key in copy) if (typeof copy[key] === 'object') copy[key] = copyTree(copy[key], replace);
  return copy;
}
