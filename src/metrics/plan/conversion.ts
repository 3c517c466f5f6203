import type { ConversionMetric } from '../../semantic/typed/metric.js';
import type { Grain } from '../../semantic/typed/time.js';
import { binary } from '../../sql/syntax/build.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { unsupported } from '../refusal.js';
import { condense, type Flow, keyOf, only, project } from '../rows/flow.js';
import { Rows } from '../rows/rows.js';
import { tallyOf } from '../rows/tally.js';
import { back, coarsest } from '../time/grains.js';
import { allOf, ascending, call, descending, equal, ONE, over } from '../tree/nodes.js';
import { refuseMasked } from './masked.js';

const matchKey = (position: number): string => `m${position}`;

/** The conversion events, each with the keys of the latest base event before it. `bases` has no tallies. */
export function credited(baseRows: Rows, bases: Flow, metric: ConversionMetric): Flow {
  const { context } = baseRows;
  const { times, view } = context;
  const { name, matches, window, conversion } = metric;
  const rows = new Rows(context, conversion.measure.dataset, conversion.measure.time);
  const grain: Grain | null = coarsest([baseRows, rows].map((each) => each.ownTime().dimension.grain));
  const eventKeys = (of: Rows, side: 'base' | 'conversion'): [string, Expr][] => {
    const moment = of.moment(of.ownTime());
    const shared = matches.map((match, at): [string, Expr] => {
      view.masks.refuse(match[side], `The metric ${name}`, true);
      return [matchKey(at), of.value(match[side])];
    });
    return [
      ...shared,
      ['happened', times.comparable(grain ? times.truncate(moment, grain) : times.timestamp(moment.value))],
    ];
  };
  refuseMasked(rows, conversion, conversion.filters);
  rows.source.where.push(...conversion.filters.map((filter) => rows.condition(filter)));
  const tallies = [tallyOf(rows, name, conversion.measure.aggregate, null)];
  const [baseKeys, ownKeys] = [eventKeys(baseRows, 'base'), eventKeys(rows, 'conversion')];
  if ([baseRows, rows].some(({ places }) => places.some(({ repeatedBy }) => repeatedBy)))
    throw unsupported(
      `The metric ${name} credits each conversion once, so it cannot cross a join that repeats rows.`,
    );

  const starts = project(context, 'bases', { ...bases, keys: new Map([...bases.keys, ...baseKeys]) }, true);
  const events = condense(context, 'conversions', { source: rows.source, keys: new Map(ownKeys), tallies });
  const [started, ended] = [keyOf(starts, 'happened'), keyOf(events, 'happened')];
  const on = matches.map((_, at) => equal(keyOf(starts, matchKey(at)), keyOf(events, matchKey(at))));
  on.push(binary('<=', started, ended));
  if (window) on.push(binary('>', started, times.add({ value: ended }, back(window)).value));
  events.source.join('inner', starts.source.first, allOf(on));

  // Base events that tie are told apart by their groups, so that only one is credited.
  const groups = only(starts.keys, [...bases.keys.keys()]);
  const order = [descending(started), ...[...groups.values()].map(ascending)];
  const place = over(call('dense_rank'), [...events.keys.values()], order);
  const ranked = project(context, 'credits', { ...events, keys: new Map([...groups, ['place', place]]) });
  ranked.source.where.push(equal(keyOf(ranked, 'place'), ONE));
  return { ...ranked, keys: only(ranked.keys, [...groups.keys()]) };
}
