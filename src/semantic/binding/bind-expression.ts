import { column, literal } from '../../sql/syntax/build.js';
import type { ColumnRef, Expr } from '../../sql/syntax/tree.js';
import type { Name } from '../sql/fragment.js';
import { copyTree, type Expression, type Reference, substitute } from '../typed/expression.js';
import { ModelError } from '../typed/model-error.js';
import type { BoundModel } from './bound-model.js';
import { type Meaning, meaningOf, type Scope } from './meaning.js';

// Dimensions that refer to one another can double in size at each step.
const MAX_NODES = 20_000;

/** Puts an expression together from nodes of several others. */
export class ExpressionBuilder {
  readonly #references = new Map<ColumnRef, Reference>();
  #size = 0;

  refer(reference: Reference, node: ColumnRef): ColumnRef {
    const copy = column(node.parts, node.start);
    this.#references.set(copy, reference);
    return copy;
  }

  include(expression: Expression): Expr {
    copyTree(expression.tree, () => void this.#size++);
    if (this.#size > MAX_NODES) throw new ModelError(`written out, its SQL has over ${MAX_NODES} parts`);
    return substitute(expression, (reference, node) => this.refer(reference, node));
  }

  build(tree: Expr): Expression {
    return { tree, references: this.#references };
  }
}

/** Binds `tree`, which is a fragment that has `names`, or is made from parts of one. */
export function bindTree(tree: Expr, names: readonly Name[], scope: Scope, model: BoundModel): Expression {
  const builder = new ExpressionBuilder();
  const byNode = new Map<Expr, Name>(names.map((name) => [name.node, name]));
  return builder.build(
    copyTree(tree, (node) => {
      const name = byNode.get(node);
      const meaning = name && meaningOf(name, scope, model);
      return name && meaning ? nodeFor(meaning, name.node, scope, builder, model) : undefined;
    }),
  );
}

function nodeFor(
  meaning: Meaning,
  node: ColumnRef,
  scope: Scope,
  builder: ExpressionBuilder,
  model: BoundModel,
): Expr {
  switch (meaning.kind) {
    case 'row':
      return literal('number', '1');
    case 'value':
      return builder.include(meaning.dimension.value);
    case 'dimension':
      return builder.refer(meaning, node);
    case 'column': {
      const { dataset, parts } = meaning;
      const [first, ...fields] = parts;
      if (!first) throw new ModelError(`"${dataset.name}" is a table, not a column`);
      const stored = dataset.spell(first);
      return fields.reduce<Expr>(
        (operand, name) => ({ kind: 'field', start: node.start, operand, name, except: [] }),
        builder.refer({ kind: 'column', dataset, column: stored }, column([stored], node.start)),
      );
    }
    case 'metric': {
      const { name, by } = meaning;
      const [dataset] = scope.datasets;
      const metric = model.requireMetric(name);
      if (by.length > 0) return builder.refer({ kind: 'metric', metric, by }, node);
      if (dataset && scope.ofColumns) return builder.refer({ kind: 'per-row', metric, dataset }, node);
      throw new ModelError(`it uses the metric "${name}" for a row, without saying what to group it by`);
    }
  }
}
