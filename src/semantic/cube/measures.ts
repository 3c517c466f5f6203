import { uniqueBy } from '../../common/collections.js';
import type { JsonObject } from '../../common/json.js';
import type { MeasureDefinition, MetricDefinition } from '../definitions.js';
import { mapsOf, textOf } from '../importing/loose.js';
import { asAggregateCall, holdsAggregate } from '../sql/aggregates.js';
import { ModelError } from '../typed/model-error.js';
import type { Cube, Cubes } from './cubes.js';
import { timeOf } from './dimensions.js';
import { keywordOf } from './read-cube-file.js';
import { References } from './references.js';
import { regroupingsInWords, rollingWindowOf, shiftsInWords, timeShiftOf, windowInWords } from './stages.js';

const AGGREGATES = new Map<string, MeasureDefinition['aggregate']>([
  ['count', 'count'],
  ['count_distinct', 'count_distinct'],
  ['count_distinct_approx', 'count_distinct'],
  ['sum', 'sum'],
  ['running_total', 'sum'],
  ['avg', 'avg'],
  ['min', 'min'],
  ['max', 'max'],
]);
const CALCULATED = /^(?:number|number_agg|string|time|boolean|rank|)$/;

const inWords = (...ways: string[]): string | undefined => ways.filter(Boolean).join(', ') || undefined;

/** Throws `ModelError`. */
export function metricOf(measure: JsonObject, cube: Cube, cubes: Cubes): MetricDefinition {
  const name = cube.metricName(textOf(measure.name));
  const type = keywordOf(measure.type);
  const declared = AGGREGATES.get(type);
  if (!declared && !CALCULATED.test(type)) throw new ModelError(`the type "${type}" is not known`);
  const references = new References(cube, cubes);
  const order = mapsOf(measure.order_by).map(({ sql, dir }) =>
    `${references.sql(sql)} ${textOf(dir).toUpperCase()}`.trim(),
  );
  const sql = type === 'rank' ? `RANK() OVER (ORDER BY ${order.join(', ')})` : references.member(measure);
  if (sql === '' && declared !== 'count') throw new ModelError('it has no SQL');
  const uses = uniqueBy(references.measures, (use) => use.name);
  const filters = mapsOf(measure.filters).map((filter) => references.sql(filter.sql));
  const time = timeOf(cube);
  const regroupings = regroupingsInWords(measure);

  const call =
    asAggregateCall(sql) ?? (declared && !holdsAggregate(sql) && { aggregate: declared, sql: sql || '*' });
  if (call && uses.length === 0) {
    const own = { dataset: cube.name, ...call, filters, time };
    // With several time dimensions, Cube rolls along whichever the query has.
    const window = time ? rollingWindowOf(measure) : null;
    const beyond = inWords(window ? '' : windowInWords(measure), ...shiftsInWords(measure), ...regroupings);
    const common = { name, filters: [], measure: own, beyond };
    return window
      ? { kind: 'cumulative', ...common, ...window, period_aggregate: 'end' }
      : { kind: 'simple', ...common };
  }

  // Another measure has one value for each group, which is its own sum, mean, least and greatest.
  if (declared?.startsWith('count') && uses.length > 0) regroupings.push('as a count of its values');
  const isShiftable =
    time && uses.length > 0 && uses.every((use) => use.cube === cube) && !holdsAggregate(sql);
  const span = isShiftable ? timeShiftOf(measure, `${cube.name}.${time}`) : null;
  const filtersMeasures = uses.length > 0 && filters.length > 0;
  return {
    kind: 'formula',
    name,
    sql,
    filters,
    inputs: span
      ? uses.map((use) => ({
          alias: use.name,
          metric: use.name,
          filters: [],
          offset: { kind: 'rows', span },
        }))
      : [],
    datasets: cube.rows ? [cube.name] : [],
    rooted: true,
    time: time && `${cube.name}.${time}`,
    counts_from_zero: true,
    switch: uses.length > 0 ? references.switchOf(measure) : undefined,
    beyond: inWords(
      windowInWords(measure),
      ...(span ? [] : shiftsInWords(measure)),
      ...regroupings,
      filtersMeasures ? 'with filters on the measures that it uses' : '',
    ),
  };
}
