// A semi-additive measure, such as a balance, counts only the rows at the first or the last time of a period.
import type { Measure } from '../../semantic/typed/metric.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { condense, type Flow, keyOf, project } from '../rows/flow.js';
import type { Rows } from '../rows/rows.js';
import { call, equal, over } from '../tree/nodes.js';
import type { Context } from './context.js';

type Snapshot = NonNullable<Measure['snapshot']>;

const perKey = (position: number): string => `per${position}`;

export function snapshotKeys(rows: Rows, { dimension, per }: Snapshot, name: string): [string, Expr][] {
  const keyFor = (found: Snapshot['dimension'], onlyEquality: boolean): Expr => {
    rows.context.view.masks.refuse(found.dimension.value, `The metric ${name}`, onlyEquality);
    return rows.group({ name: found.dimension.name, grain: null, part: null, found }).value();
  };
  return [
    ['seen', keyFor(dimension, false)],
    ...per.map((found, at): [string, Expr] => [perKey(at), keyFor(found, true)]),
  ];
}

/** `periods` are the keys that have a time of their own. */
export function atSnapshot(
  context: Context,
  flow: Flow,
  { choice, per }: Snapshot,
  periods: readonly string[],
): Flow {
  const sums = condense(context, 'rows', flow);
  const peers = [...periods, ...per.map((_, at) => perKey(at))].map((key) => keyOf(sums, key));
  const chosen = over(call(choice, keyOf(sums, 'seen')), peers);
  const marked = project(context, 'snapshots', {
    ...sums,
    keys: new Map([...sums.keys, ['chosen', chosen]]),
  });
  marked.source.where.push(equal(keyOf(marked, 'seen'), keyOf(marked, 'chosen')));
  return marked;
}
