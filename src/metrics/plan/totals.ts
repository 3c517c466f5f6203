import type { CumulativeMetric } from '../../semantic/typed/metric.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { itemsOf, type Keys, keyOf, only } from '../rows/flow.js';
import { ascending, call, descending, equal, item, ONE, over, select } from '../tree/nodes.js';
import { Source } from '../tree/source.js';
import type { Context } from './context.js';

/** A row for each group. */
export interface Totals {
  readonly source: Source;
  readonly keys: Keys;
  readonly columns: ReadonlyMap<string, Expr>;
}

/** The key of a cumulative metric's output day, until days are reduced to periods. */
export const DAY_KEY = 'on_day';

export function totalsIn(
  { steps }: Context,
  step: string,
  keys: Iterable<string>,
  columns: Iterable<string>,
): Totals {
  const use = steps.use(step);
  const named = (names: Iterable<string>): Keys =>
    new Map(Array.from(names, (name) => [name, use.column(name)]));
  return { source: new Source(use), keys: named(keys), columns: named(columns) };
}

/** A cumulative metric's days become its periods. */
export function reduceDays(
  context: Context,
  totals: Totals,
  how: CumulativeMetric['periodAggregate'],
): Totals {
  const { steps, forms } = context;
  const { from, where } = totals.source;
  const keys = only(
    totals.keys,
    [...totals.keys.keys()].filter((key) => key !== DAY_KEY),
  );
  if (how === 'average') {
    const averages = Array.from(totals.columns, ([name, value]) =>
      item(forms.apply(forms.answers.average, value), name),
    );
    const step = steps.add(
      'averages',
      select({ items: [...itemsOf(keys), ...averages], from, where, groups: keys.size }),
    );
    return totalsIn(context, step, keys.keys(), totals.columns.keys());
  }
  const order = (how === 'first' ? ascending : descending)(keyOf(totals, DAY_KEY));
  const place = item(over(call('row_number'), [...keys.values()], [order]), 'place');
  const step = steps.add(
    'days',
    select({ items: [...itemsOf(keys), ...itemsOf(totals.columns), place], from, where }),
  );
  const reduced = totalsIn(context, step, keys.keys(), totals.columns.keys());
  reduced.source.where.push(equal(reduced.source.first.column('place'), ONE));
  return reduced;
}
