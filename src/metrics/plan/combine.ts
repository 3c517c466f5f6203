import type { TypedMetric } from '../../semantic/typed/metric.js';
import { literal } from '../../sql/syntax/build.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { unsupported } from '../refusal.js';
import { itemsOf } from '../rows/flow.js';
import { call, item, NULL, scalar, select, union } from '../tree/nodes.js';
import type { Source } from '../tree/source.js';
import { aggregate } from './aggregate.js';
import type { Context, Question } from './context.js';
import { Leaves } from './leaves.js';
import { scansOf } from './scans.js';
import { type Totals, totalsIn } from './totals.js';

/** A row for each group. */
export interface Answer {
  readonly source: Source;
  readonly groups: readonly Expr[];
  readonly values: readonly Expr[];
}

export function answer(context: Context, metrics: readonly TypedMetric[], question: Question): Answer {
  const leaves = new Leaves(context, question);
  const values = metrics.map((metric) => leaves.expand(metric));
  const parts = scansOf(context, question, leaves.all).flatMap((scan) => aggregate(context, question, scan));
  const { source, keys, columns } = combine(context, parts);
  return {
    source,
    groups: [...keys.values()],
    values: values.map((value) => value.sql((name) => columns.get(name) as Expr)),
  };
}

/** A full join in which NULL matches NULL. As a union that is then grouped, every engine has it, and hashes it. */
function combine(context: Context, parts: readonly Totals[]): Totals {
  const { steps, forms } = context;
  const [first] = parts;
  if (!first) throw unsupported('The metric aggregates no rows, so it has no value.');
  if (parts.length === 1) return first;
  const arms = parts.map((part) => {
    const values = parts.flatMap((owner, position) =>
      Array.from(owner.columns, ([name, value]) => {
        if (owner === part) return item(value, name);
        const needsType = forms.answers.unionTypesNullsAsText && part === first && position > 1;
        const where = [literal('boolean', 'FALSE')];
        return item(
          needsType ? scalar({ items: [item(value, name)], from: owner.source.from, where }) : NULL,
          name,
        );
      }),
    );
    return select({
      items: [...itemsOf(part.keys), ...values],
      from: part.source.from,
      where: part.source.where,
    });
  });
  const names = parts.flatMap(({ columns }) => [...columns.keys()]);
  const all = totalsIn(context, steps.add('all', union(arms, true)), first.keys.keys(), names);
  const values = Array.from(all.columns, ([name, value]) => item(call('max', value), name));
  const combined = select({
    items: [...itemsOf(all.keys), ...values],
    from: all.source.from,
    groups: all.keys.size,
  });
  return totalsIn(context, steps.add('combined', combined), all.keys.keys(), names);
}
