import type { Dimension } from '../../semantic/typed/dataset.js';
import type { Reference } from '../../semantic/typed/expression.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { type Group, groupKey, idOf } from '../plan/context.js';
import { invalid, MetricRefusal } from '../refusal.js';
import { allOf, equal } from '../tree/nodes.js';
import type { Place, Rows } from './rows.js';

type MetricReference = Reference & { readonly kind: 'metric' | 'per-row' };

interface Link {
  readonly group: Group;
  readonly outer: Expr;
}

/** A metric that a filter or a dimension reads for each row: it is grouped by an entity, and joined on that. */
export function joinMetric(rows: Rows, reference: MetricReference, at: Place): Expr {
  const { context, source, joinedMetrics } = rows;
  const by = reference.kind === 'metric' ? reference.by.join() : idOf(reference.dataset);
  const stepKey = `metric ${idOf(reference.metric)} ${by}`;
  const known = joinedMetrics.get(`${stepKey} ${at.use.alias}`);
  if (known) return known.column('v');
  const links =
    reference.kind === 'metric'
      ? byEntities(rows, reference.by)
      : byKey(rows, rows.placeOf(reference.dataset, at));
  const groups = links.map(({ group }) => group);
  const use = context.steps.use(context.shared(stepKey, () => context.metricBy(reference.metric, groups)));
  source.join(
    'left',
    use,
    allOf(links.map(({ outer }, position) => equal(use.column(groupKey(position)), outer))),
  );
  joinedMetrics.set(`${stepKey} ${at.use.alias}`, use);
  return use.column('v');
}

function byEntities(rows: Rows, names: readonly string[]): Link[] {
  const { view } = rows.context;
  if (names.length === 0)
    throw invalid("Metric() needs an entity to group by, as in Metric('orders', ['customer']).");
  return names.map((name) => {
    // The links before the last lead from the metric's own rows.
    const { dimension, path } = rows.reach({ name: name.split('__').at(-1) ?? name });
    if (dimension.kind === 'time') throw invalid(`Metric() groups by an entity, and ${name} is a time.`);
    view.masks.refuse(dimension.value, `Metric() by ${name}`, true);
    return { group: { name, grain: null, part: null }, outer: rows.value(dimension.value, rows.place(path)) };
  });
}

function byKey(rows: Rows, place: Place): Link[] {
  const { dataset } = place;
  const { visibility, masks } = rows.context.view;
  if (dataset.key.length === 0 || !dataset.key.every((part) => visibility.sees(part)))
    throw new MetricRefusal(
      'no-key',
      `A dimension of ${dataset.name} reads a metric for each of its rows, but it has no key. Declare its primary key.`,
    );
  return dataset.key.map((value) => {
    masks.refuse(value, `The key of ${dataset.name}`, true);
    const { name } = dataset;
    const dimension: Dimension = {
      dataset,
      name,
      description: '',
      kind: 'entity',
      grain: null,
      type: null,
      value,
    };
    const group = { name, grain: null, part: null, found: { dimension, path: null } };
    return { group, outer: rows.value(value, place) };
  });
}
