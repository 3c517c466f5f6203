// The ways in which a measure is taken over other rows than those of its own group.
import type { JsonObject } from '../../common/json.js';
import type { DefinitionOf } from '../definitions.js';
import { isMap, mapOf, mapsOf, textOf, textsOf } from '../importing/loose.js';
import { spanIn } from '../importing/span.js';
import { orNull } from '../sql/tokens.js';
import { isGrain, type Span } from '../typed/time.js';
import { keywordOf } from './read-cube-file.js';

type Window = Pick<DefinitionOf<'cumulative'>, 'window' | 'grain_to_date'>;

const isRunningTotal = ({ type }: JsonObject): boolean => keywordOf(type) === 'running_total';

const periodOf = ({ type, granularity }: JsonObject): string | undefined =>
  keywordOf(granularity) || /^(\w+)_to_date$/.exec(keywordOf(type))?.[1];

function standardSpan(text: string): Span | null {
  const span = orNull(() => spanIn(text));
  return span && isGrain(span.grain) ? span : null;
}

/** Null unless it looks back from the end of each period. */
export function rollingWindowOf(measure: JsonObject): Window | null {
  const { rolling_window: rolling } = measure;
  if (!isMap(rolling)) return isRunningTotal(measure) ? {} : null;
  const period = periodOf(rolling);
  if (period) return isGrain(period) ? { grain_to_date: period } : null;
  if (rolling.leading || !['', 'end'].includes(keywordOf(rolling.offset))) return null;
  if (keywordOf(rolling.trailing) === 'unbounded') return {};
  const window = standardSpan(textOf(rolling.trailing));
  return window && window.count > 0 ? { window } : null;
}

/** What to add to the time of each row. Null unless it is one plain shift of the dimension `time`. */
export function timeShiftOf(measure: JsonObject, time: string): Span | null {
  const [shift, other] = mapsOf(measure.time_shift);
  const span = shift && !other ? standardSpan(textOf(shift.interval)) : null;
  const dimension = textOf(shift?.time_dimension)
    .replace(/[{}]/g, '')
    .replace(/^CUBE\./, '');
  if (!span || (dimension !== '' && !`.${time}`.endsWith(`.${dimension}`))) return null;
  const direction = keywordOf(shift?.type) || 'prior';
  if (direction === 'next') return { ...span, count: -span.count };
  return direction === 'prior' ? span : null;
}

export function windowInWords(measure: JsonObject): string {
  if (!isMap(measure.rolling_window)) return isRunningTotal(measure) ? 'as a running total' : '';
  const { trailing, leading, offset } = measure.rolling_window;
  const period = periodOf(measure.rolling_window);
  if (period) return `from the start of the ${period}`;
  const spans = [trailing && `trailing ${textOf(trailing)}`, leading && `leading ${textOf(leading)}`].filter(
    Boolean,
  );
  return `over a rolling window (${spans.join(', ')}${offset ? `, from the period's ${textOf(offset)}` : ''})`;
}

export const shiftsInWords = (measure: JsonObject): string[] =>
  mapsOf(measure.time_shift).map(({ interval, type, name, time_dimension }) => {
    const shift = interval
      ? `${textOf(interval)} ${keywordOf(type) === 'next' ? 'later' : 'earlier'}`
      : `shifted by ${textOf(name)}`;
    return time_dimension ? `${shift} by ${textOf(time_dimension)}` : shift;
  });

export function regroupingsInWords(measure: JsonObject): string[] {
  const grain = mapOf(measure.grain);
  const listed = (phrase: string, names: readonly string[]): string =>
    names.length > 0 ? `${phrase} ${names.join(' and ')}` : '';
  const fixed = measure.group_by ?? grain.keep_only;
  return [
    listed('from an inner stage that is also grouped by', textsOf(measure.add_group_by ?? grain.include)),
    fixed ? listed('grouped only by', textsOf(fixed)) || 'over all groups' : '',
    listed('without grouping by', textsOf(measure.reduce_by ?? grain.exclude)),
    isMap(measure.filter) ? `with the query's filters changed by ${JSON.stringify(measure.filter)}` : '',
  ].filter(Boolean);
}
