import type { JsonObject } from '../../common/json.js';
import { isMap, mapOf, mapsOf, textOf, textsOf } from '../importing/loose.js';
import { snakeCase } from './read-cube-file.js';

export const changesGrain = (measure: JsonObject): boolean =>
  ['add_group_by', 'group_by', 'reduce_by', 'grain'].some((key) => measure[key]);

/** In words, each way in which a measure is taken over other rows than those of its own group. */
export function stagesOf(measure: JsonObject): string[] {
  const grain = mapOf(measure.grain);
  const listed = (phrase: string, names: readonly string[]): string =>
    names.length > 0 ? `${phrase} ${names.join(' and ')}` : '';
  const fixed = measure.group_by ?? grain.keep_only;
  return [
    snakeCase(textOf(measure.type)) === 'running_total' ? 'as a running total' : '',
    isMap(measure.rolling_window) ? windowOf(measure.rolling_window) : '',
    ...mapsOf(measure.time_shift).map(shiftOf),
    listed('from an inner stage that is also grouped by', textsOf(measure.add_group_by ?? grain.include)),
    fixed ? listed('grouped only by', textsOf(fixed)) || 'over all groups' : '',
    listed('without grouping by', textsOf(measure.reduce_by ?? grain.exclude)),
    isMap(measure.filter) ? `with the query's filters changed by ${JSON.stringify(measure.filter)}` : '',
  ].filter(Boolean);
}

function windowOf({ type, granularity, trailing, leading, offset }: JsonObject): string {
  const period = textOf(granularity) || /^(\w+)_to_date$/.exec(textOf(type))?.[1];
  if (period) return `from the start of the ${period}`;
  const spans = [trailing && `trailing ${textOf(trailing)}`, leading && `leading ${textOf(leading)}`].filter(
    Boolean,
  );
  return `over a rolling window (${spans.join(', ')}${offset ? `, from the period's ${textOf(offset)}` : ''})`;
}

function shiftOf({ interval, type, name, time_dimension }: JsonObject): string {
  const shift = interval
    ? `${textOf(interval)} ${type === 'next' ? 'later' : 'earlier'}`
    : `shifted by ${textOf(name)}`;
  return time_dimension ? `${shift} by ${textOf(time_dimension)}` : shift;
}
