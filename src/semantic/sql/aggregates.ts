import type { MeasureDefinition } from '../definitions.js';
import { isAggregate, treeOf } from './fragment.js';
import { nodesIn } from './nodes.js';
import { tokensOf } from './tokens.js';

/** Outside its subqueries. */
export function holdsAggregate(sql: string): boolean {
  const tree = treeOf(sql);
  if (!tree) return false;
  const inner = new Set(nodesIn(tree, 'subquery').flatMap(({ query }) => nodesIn(query, 'call')));
  return nodesIn(tree, 'call').some((call) => !inner.has(call) && isAggregate(call, 'duckdb'));
}

/** The kind and the argument, if `sql` is one call of a plain aggregate. */
export function asAggregateCall(sql: string): Pick<MeasureDefinition, 'aggregate' | 'sql'> | null {
  const call = treeOf(sql);
  if (call?.kind !== 'call' || call.args.length > 1 || call.orderBy.length > 0) return null;
  const name = `${call.name.name.toLowerCase()}${call.distinct ? '_distinct' : ''}`;
  const aggregate = (['sum', 'count', 'count_distinct', 'avg', 'min', 'max'] as const).find(
    (each) => each === name,
  );
  const tokens = tokensOf(sql);
  if (!aggregate || tokens[1]?.close !== tokens.length - 1) return null;
  return { aggregate, sql: sql.slice(tokens[call.distinct ? 2 : 1]?.end, tokens.at(-1)?.start).trim() };
}
