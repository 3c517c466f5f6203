import type { Expression, Reference } from '../../semantic/typed/expression.js';
import { conjunctsOf } from '../../sql/bind/equated.js';
import type { ColumnRef } from '../../sql/syntax/tree.js';
import { walkExpression } from '../../sql/syntax/walk.js';

const known = new WeakMap<Expression, readonly Expression[]>();

/** The conditions that a filter ANDs, each with only its own references. They are the same objects each time. */
export function conjuncts(filter: Expression): readonly Expression[] {
  if (filter.tree.kind !== 'logical' || filter.tree.operator !== 'AND') return [filter];
  const parts =
    known.get(filter) ??
    conjunctsOf(filter.tree).map((tree) => {
      const references = new Map<ColumnRef, Reference>();
      walkExpression(tree, (node) => {
        const reference = node.kind === 'column' && filter.references.get(node);
        if (reference) references.set(node, reference);
        return undefined;
      });
      return { tree, references };
    });
  known.set(filter, parts);
  return parts;
}
