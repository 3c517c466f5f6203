import { unique } from '../../common/collections.js';
import { construct, literal } from '../../sql/syntax/build.js';
import type { Call, Expr } from '../../sql/syntax/tree.js';
import type { DefinitionOf } from '../definitions.js';
import { type Fragment, isAggregate } from '../sql/fragment.js';
import { nodesIn } from '../sql/nodes.js';
import type { Expression } from '../typed/expression.js';
import type { Aggregate } from '../typed/metric.js';
import { ModelError } from '../typed/model-error.js';
import { isToOne, reachedFrom } from './bind-joins.js';
import type { BoundDataset } from './bound-dataset.js';
import type { BoundModel } from './bound-model.js';
import { meaningOf, type Scope } from './meaning.js';

/** What a call computes, in a form that every engine can be given if it is a common one. */
export function aggregateOf(node: Call, bind: (tree: Expr) => Expression): Aggregate {
  const { args, orderBy, filter, distinct } = node;
  const name = node.qualifier.length === 0 && !node.tail && !node.nulls ? node.name.name.toLowerCase() : '';
  const value = (tree: Expr): Expression =>
    bind(filter ? construct('case', ['CASE WHEN ', ' THEN ', ' END'], [filter, tree], node.start) : tree);
  const [first = literal('number', '1')] = args;
  const [order] = orderBy;
  if (args.length <= 1 && !order && first.kind !== 'star') {
    if (name === 'count') return { kind: distinct ? 'count_distinct' : 'count', value: value(first) };
    if (name === 'min' || name === 'max' || (!distinct && (name === 'sum' || name === 'avg')))
      return { kind: name, value: value(first) };
    if (name === 'median' && !distinct)
      return { kind: 'percentile', value: value(first), fraction: 0.5, discrete: false, approximate: false };
  }
  const isPercentile = node.withinGroup && (name === 'percentile_cont' || name === 'percentile_disc');
  if (isPercentile && first.kind === 'literal' && first.type === 'number' && order?.modifiers === '') {
    const discrete = name === 'percentile_disc';
    return {
      kind: 'percentile',
      value: value(order.expr),
      fraction: Number(first.value),
      discrete,
      approximate: false,
    };
  }
  return { kind: 'call', value: bind(node) };
}

/** The dataset whose rows a call aggregates: the one from which those of all its columns are reached once. */
export function datasetOf(
  node: Call,
  { kind }: Aggregate,
  fragment: Fragment,
  { rooted }: DefinitionOf<'formula'>,
  scope: Scope,
  model: BoundModel,
): BoundDataset {
  const readBy = (each: Call): BoundDataset[] => {
    const inside = new Set(nodesIn(each, 'column'));
    const meanings = fragment.names
      .filter((name) => inside.has(name.node))
      .map((name) => meaningOf(name, scope, model));
    return unique(
      meanings.flatMap((meaning) =>
        meaning?.kind === 'value'
          ? meaning.dimension.dataset
          : meaning && 'dataset' in meaning
            ? meaning.dataset
            : [],
      ),
    );
  };
  const read = readBy(node);
  const [home] = scope.datasets;
  const leadsToAll = (root: BoundDataset): boolean => {
    const reached = read.some((each) => each !== root) ? reachedFrom(root, isToOne) : new Set([root]);
    return read.every((each) => reached.has(each));
  };
  if (home && (rooted || read.length === 0 || read.includes(home)) && leadsToAll(home)) {
    const isMixed = (): boolean =>
      nodesIn(fragment.tree, 'call').some((other) => {
        const datasets = isAggregate(other, fragment.dialect) ? readBy(other) : null;
        return datasets && (datasets.length === 0 || datasets.includes(home));
      });
    const countsRepeats = kind !== 'count_distinct' && kind !== 'min' && kind !== 'max';
    if (read.length > 0 && !read.includes(home) && countsRepeats && isMixed())
      throw new ModelError(
        `it does not say whether a row of ${read[0]?.name} counts once, or once for each row of ${home.name}. Make that aggregate a metric of its own, and use its name`,
      );
    return home;
  }
  const root = read.find(leadsToAll);
  if (root) return root;
  if (read.length === 0) throw new ModelError('nothing says which table it aggregates');
  throw new ModelError(
    `one aggregate reads ${read.map(({ name }) => name).join(' and ')}, and none of them leads to one row of each of the others`,
  );
}
