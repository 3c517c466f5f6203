import { groupBy } from '../../common/collections.js';
import { binary, joined } from '../../sql/syntax/build.js';
import type { JoinDefinition } from '../definitions.js';
import type { Cardinality, Join } from '../typed/dataset.js';
import type { Expression } from '../typed/expression.js';
import { ModelError } from '../typed/model-error.js';
import { ExpressionBuilder } from './bind-expression.js';
import type { BoundDataset } from './bound-dataset.js';
import type { BoundModel } from './bound-model.js';
import { once } from './once.js';

export interface BoundJoin extends Join {
  readonly from: BoundDataset;
  readonly to: BoundDataset;
  readonly unmatched: readonly string[];
}

const REVERSED: Readonly<Record<Cardinality, Cardinality>> = {
  many_to_one: 'one_to_many',
  one_to_many: 'many_to_one',
  one_to_one: 'one_to_one',
  many_to_many: 'many_to_many',
};

/** Every join in both directions, under the name of the dataset that it starts from. */
export function bindJoins(model: BoundModel): Map<string, BoundJoin[]> {
  const definitions = model.definitions.joins.filter(({ from, to }) => from !== to);
  const declared = new Set(definitions.map(({ from, to, label }) => JSON.stringify([from, to, label])));
  const joins = definitions.flatMap((definition) => {
    const [from, to] = [model.dataset(definition.from), model.dataset(definition.to)];
    const { type, label, filter, preferred = false, unmatched = [] } = definition;
    const on = once(() => conditionOf(definition, from, to));
    const required = once(() => (filter ? model.bind(filter, { datasets: [from, to] }) : null));
    const join = (ends: Pick<BoundJoin, 'from' | 'to' | 'type' | 'unmatched'>): BoundJoin => ({
      ...ends,
      label,
      preferred,
      get on() {
        return on();
      },
      get filter() {
        return required();
      },
    });
    const hasOwnWayBack = declared.has(JSON.stringify([to.name, from.name, label]));
    const back = hasOwnWayBack ? [] : [join({ from: to, to: from, type: REVERSED[type], unmatched: [] })];
    return [join({ from, to, type, unmatched }), ...back];
  });
  return groupBy(joins, ({ from }) => [from.name]);
}

function conditionOf({ on }: JoinDefinition, from: BoundDataset, to: BoundDataset): Expression {
  const builder = new ExpressionBuilder();
  const conditions =
    typeof on === 'string'
      ? [builder.include(from.model.bind(on, { datasets: [from, to] }))]
      : on.map(([near, far]) => binary('=', builder.include(from.bind(near)), builder.include(to.bind(far))));
  const condition = builder.build(joined('AND', conditions));
  for (const reference of condition.references.values())
    if (reference.kind !== 'column' || (reference.dataset !== from && reference.dataset !== to))
      throw new ModelError(`the join of ${from.name} to ${to.name} needs more than the columns of those two`);
  return condition;
}

export const isToOne = ({ type }: Join): boolean => type.endsWith('_to_one');

/** The datasets that `from` leads to by joins that pass `test`, itself first. */
export function reachedFrom(from: BoundDataset, test: (join: Join) => boolean): Set<BoundDataset> {
  const reached = new Set([from]);
  for (const dataset of reached) for (const join of dataset.joins) if (test(join)) reached.add(join.to);
  return reached;
}
