import { binary, joined } from '../../sql/syntax/build.js';
import { ExpressionBuilder } from './bind-expression.js';
import type { BoundJoin } from './bind-joins.js';
import type { BoundDataset } from './bound-dataset.js';
import { once } from './once.js';

const made = new WeakMap<BoundJoin, Map<BoundDataset, BoundJoin>>();

/**
 * A later hop of a path from `root`. Where the dataset before it has no partition to match the next one's,
 * MetricFlow matches that of `root`.
 */
export function withPartitionsOf(root: BoundDataset, join: BoundJoin): BoundJoin {
  const { from, to, label, preferred, unmatched } = join;
  const pairs = unmatched.flatMap((name) => {
    const [near, far] = [root.dimension(name), to.dimension(name)];
    return near?.definition.partition && far ? [[near, far] as const] : [];
  });
  if (root === from || pairs.length === 0 || pairs.length < unmatched.length) return join;
  const on = once(() => {
    const builder = new ExpressionBuilder();
    const equal = pairs.map(([near, far]) =>
      binary('=', builder.include(near.value), builder.include(far.value)),
    );
    return builder.build(joined('AND', [builder.include(join.on), ...equal]));
  });
  const byRoot = made.get(join) ?? new Map<BoundDataset, BoundJoin>();
  const matched = byRoot.get(root) ?? {
    from,
    to,
    label,
    preferred,
    type: 'many_to_one',
    unmatched: [],
    get on() {
      return on();
    },
    get filter() {
      return join.filter;
    },
  };
  made.set(join, byRoot.set(root, matched));
  return matched;
}
