// The last SELECT: the columns under their names, in order, and cut to the limit.
import { storedName } from '../../policy/names.js';
import { foldName } from '../../semantic/names.js';
import { dialectSpec } from '../../sql/dialects/index.js';
import * as build from '../../sql/syntax/build.js';
import type { Expr, OrderItem, Query } from '../../sql/syntax/tree.js';
import { listed } from '../names/offers.js';
import { invalid, MetricRefusal } from '../refusal.js';
import type { MetricRequest } from '../request.js';
import { ascending, call, isNull, number, select } from '../tree/nodes.js';
import type { Source } from '../tree/source.js';
import type { Context } from './context.js';

export interface Output {
  readonly name: string;
  readonly kind: 'dimension' | 'metric';
  readonly value: Expr;
  /** What else `order_by` may call it. */
  readonly aliases: readonly string[];
}

export const extremesOf = (outputs: readonly Output[]): Output[] =>
  outputs.flatMap(({ name, kind, value }) =>
    ['min', 'max'].map((end) => ({ name: `${name}__${end}`, kind, value: call(end, value), aliases: [] })),
  );

export function output(
  context: Context,
  source: Source,
  outputs: readonly Output[],
  request: MetricRequest,
): Query {
  const spec = dialectSpec(context.forms.dialect);
  const items = outputs.map(({ name, value }) => build.selectItem(value, storedName(name, spec)));
  const query = build.query(select({ items, from: source.from, where: source.where }), 0);
  if (!request.min_max_only) query.orderBy = ordering(context, outputs, request.order_by ?? []);
  const limit = request.limit ?? null;
  if (limit === null) return query;
  if (!Number.isSafeInteger(limit) || limit < 0)
    throw invalid('limit must be a whole number, and not negative.');
  query.limit = build.construct('clause', [' LIMIT ', ''], [number(limit)], 0);
  return query;
}

/** NULL comes last either way. Ties go by the groups, so that a limit cuts the same rows each time. */
function ordering(
  { forms }: Context,
  outputs: readonly Output[],
  asked: NonNullable<MetricRequest['order_by']>,
): OrderItem[] {
  const directions = new Map<Output, string>();
  for (const each of asked) {
    const written = (typeof each === 'string' ? each : each.name).trim();
    const descending = written.startsWith('-') || (typeof each !== 'string' && each.descending);
    const found = outputNamed(outputs, written.replace(/^-/, ''));
    if (!directions.has(found)) directions.set(found, descending ? ' DESC' : '');
  }
  for (const each of outputs)
    if (each.kind === 'dimension' && !directions.has(each)) directions.set(each, '');
  return [...directions].flatMap(([each, direction]) => {
    const position = number(outputs.indexOf(each) + 1);
    return forms.answers.hasNullsLast
      ? [{ expr: position, modifiers: `${direction} NULLS LAST` }]
      : [ascending(isNull(each.value)), { expr: position, modifiers: direction }];
  });
}

function outputNamed(outputs: readonly Output[], written: string): Output {
  const key = foldName(written);
  const found =
    outputs.find(({ name }) => foldName(name) === key) ??
    outputs.find(({ aliases }) => aliases.map(foldName).includes(key));
  if (found) return found;
  const names = outputs.map(({ name }) => name);
  const message = `order_by names ${written}, which is not in metrics or group_by. Use one of: ${listed(names)}.`;
  throw new MetricRefusal('invalid-request', message, names);
}
