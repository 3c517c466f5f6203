// Measures a metric and its operands in two periods, and then its groups.

import { unique, whenSet } from '../../common/collections.js';
import { Fraction } from '../../common/fraction.js';
import type { JsonObject } from '../../common/json.js';
import type { ReadResult } from '../../engines/engine.js';
import {
  type CompiledMetrics,
  MetricRefusal,
  type MetricRequest,
  type Standpoint,
  type TimeRange,
} from '../../metrics/index.js';
import { typeModel } from '../../semantic/typed/type-model.js';
import type { Query } from '../../sql/syntax/tree.js';
import type { SemanticLayer } from '../semantic/semantic-layer.js';
import { changeParts, type Values } from './change-parts.js';
import { allGroupsIn, fractionIn, groupsJson, movedGroupsQuery } from './moved-groups.js';

export interface ChangeRequest extends Pick<MetricRequest, 'where' | 'via' | 'time_zone'> {
  readonly metric: string;
  readonly before: TimeRange;
  readonly after: TimeRange;
  readonly by?: MetricRequest['group_by'];
}

export type Read = (query: Query) => Promise<ReadResult>;

interface Means {
  readonly layer: SemanticLayer;
  readonly standpoint: Standpoint;
  readonly read: Read;
}

type Periods = readonly [before: CompiledMetrics, after: CompiledMetrics];

/** Fewer than a float has, so that its rounding does not show as a change. */
const DIGITS = 13;
const TOTALS: readonly string[] = ['sum', 'count', 'count_distinct'];

export async function explain(request: ChangeRequest, means: Means): Promise<JsonObject> {
  const { layer, standpoint, read } = means;
  const typed = typeModel(layer.model, standpoint.catalog);
  // This refuses a metric that is unknown or hidden, before anything is said of its decomposition.
  const alone = compilePeriods(request, means, { metrics: [request.metric] });
  const metric = typed.metric(request.metric)?.name ?? request.metric;
  const [decomposition] = layer.viewFor(standpoint.access).metricsByName.get(metric)?.decompositions ?? [];
  const metrics = unique([metric, ...(decomposition?.operands ?? [])]);
  const periods = decomposition ? compilePeriods(request, means, { metrics }) : alone;
  // The groups divide just the periods that were measured, even where `by` has a coarser grain.
  const measured = { ...request, before: periods[0].timeRange ?? {}, after: periods[1].timeRange ?? {} };
  const grouped = request.by?.length
    ? compilePeriods(measured, means, { metrics: [metric], group_by: request.by, exact_range: true })
    : null;
  const rows = [(await read(periods[0].query)).rows[0], (await read(periods[1].query)).rows[0]];

  /** A sum of no rows is NULL, and has moved from or to nothing. A balance with no rows is unknown. */
  const isTotal = (name: string): boolean => {
    const found = typed.metric(name);
    return (
      found?.kind === 'simple' && !found.measure.snapshot && TOTALS.includes(found.measure.aggregate.kind)
    );
  };
  const valuesOf = (name: string): Values => {
    const [before = null, after = null] = rows.map((row) => {
      const cell = row?.[metrics.indexOf(name)] ?? null;
      const value = fractionIn(cell);
      if (cell !== null && !value)
        throw new MetricRefusal('unsupported-metric', `The value of ${name} is not a finite number.`);
      return value ?? (isTotal(name) ? Fraction.ZERO : null);
    });
    return { before, after };
  };

  const { before, after } = valuesOf(metric);
  const size = Fraction.max(before?.abs() ?? Fraction.ZERO, after?.abs() ?? Fraction.ZERO);
  const places = size.isZero ? DIGITS : Math.max(2, DIGITS - Math.ceil(Math.log10(size.toNumber())));
  const change = before && after ? after.minus(before).rounded(places) : null;
  const parts = decomposition && change && changeParts(decomposition, valuesOf, { change, size, places });
  const notes = [
    ...(grouped ?? []).flatMap(({ notes }) => notes),
    ...periods.flatMap(({ notes }) => notes),
    ...(change ? [] : ['The metric has no value in one period, so it has no change.']),
    ...(decomposition || grouped
      ? []
      : ['The metric declares no decomposition. Pass `by` to see which groups moved.']),
    ...(parts?.notes ?? []),
  ];

  async function groupsOf(grouped: Periods): Promise<JsonObject> {
    const ranked = (absentIsZero: boolean): Promise<ReadResult> =>
      read(movedGroupsQuery(grouped, absentIsZero, standpoint.catalog.dialect));
    const first = await ranked(isTotal(metric));
    const { count, addUp, somePartial } = allGroupsIn(first, before && after && { before, after });
    // A formula over totals shows itself to be one by adding up.
    const ranksAgain = addUp && somePartial && !isTotal(metric);
    if (!addUp && count > 0)
      notes.push('The groups do not add up to the metric: it is no total, or a row can be in several.');
    return groupsJson(ranksAgain ? await ranked(true) : first, {
      by: grouped[0].columns.slice(0, -1).map(({ name }) => name),
      absentIsZero: addUp || isTotal(metric),
      places,
      count,
      change: addUp ? change : null,
    });
  }

  return {
    metric,
    time_zone: periods[0].timeZone,
    before: { ...periods[0].timeRange, value: before?.toJSON() ?? null },
    after: { ...periods[1].timeRange, value: after?.toJSON() ?? null },
    change: change?.toJSON() ?? null,
    ...parts?.fields,
    ...(grouped && (await groupsOf(grouped))),
    ...whenSet({ notes: unique(notes) }),
  };
}

function compilePeriods(
  { before, after, where, via, time_zone }: ChangeRequest,
  { layer, standpoint }: Means,
  asked: MetricRequest,
): Periods {
  const compile = (time_range: TimeRange): CompiledMetrics =>
    layer.compiler.compile({ ...asked, where, via, time_zone, time_range }, standpoint);
  try {
    return [compile(before), compile(after)];
  } catch (error) {
    if (!(error instanceof MetricRefusal) || error.code !== 'needs-time') throw error;
    const cause =
      'Only a metric with one value for a period can be explained. For others, use query_metrics.';
    throw new MetricRefusal(error.code, `${cause} ${error.message}`);
  }
}
