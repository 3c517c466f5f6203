import type { ColumnRef } from '../../sql/syntax/tree.js';
import { isAggregate, type Name, readFragment } from '../sql/fragment.js';
import { nodesIn } from '../sql/nodes.js';
import type { Expression, Reference } from '../typed/expression.js';
import { ModelError } from '../typed/model-error.js';
import type { BoundModel } from './bound-model.js';

type MetricNamed = BoundModel['requireMetric'];

/** An agent's condition. It can name only dimensions and metrics. */
export function bindWhere(text: string, model: BoundModel, metricNamed: MetricNamed): Expression {
  const { tree, names, dialect } = readFragment(text, model.database.dialect);
  if (nodesIn(tree, 'subquery').length > 0) throw new ModelError('it holds a subquery');
  if (nodesIn(tree, 'star').length + nodesIn(tree, 'columns').length > 0)
    throw new ModelError('it reads columns without naming them');
  if (nodesIn(tree, 'call').some((node) => node.over || isAggregate(node, dialect)))
    throw new ModelError(
      "it holds an aggregate. To test a metric, write {{ Metric('name', group_by=['…']) }}",
    );
  const references = new Map<ColumnRef, Reference>(
    names.map((name) => [name.node, referenceOf(name, model, metricNamed)]),
  );
  return { tree, references };
}

function referenceOf({ hole, parts }: Name, model: BoundModel, metricNamed: MetricNamed): Reference {
  if (!hole) return { kind: 'dimension', ...model.splitName(parts.map(({ name }) => name).join('.')) };
  if (hole.kind === 'rows' || parts.length > 0) throw new ModelError(`"${hole.name}" is not a dimension`);
  if (hole.kind === 'metric') {
    if (hole.by.length === 0) throw new ModelError(`Metric('${hole.name}') needs a group_by`);
    return { kind: 'metric', metric: metricNamed(hole.name), by: hole.by };
  }
  const { name, grain, part } = model.splitName(hole.name);
  return { kind: 'dimension', name, grain: hole.grain ?? grain, part: hole.part ?? part };
}
