// Arguments that are bare words and not columns: `DATE_DIFF(a, b, DAY)`.
import type { Dialect } from '../../dialect.js';
import { wordSet } from '../../word-set.js';
import { keyword } from '../build.js';
import type { Expr } from '../tree.js';
import type { Cursor } from './cursor.js';
import { INTERVAL_UNITS } from './keywords.js';

const SNOWFLAKE_PARTS =
  wordSet(`Y YY YYY YYYY YR YRS MM MON MONS D DD DAYOFMONTH DAYOFWEEK WEEKDAY DOW DW DAYOFWEEKISO DOW_ISO DAYOFYEAR YEARDAY DOY
  DY W WK WEEKOFYEAR WOY WY WEEKISO WEEK_ISO Q QTR QTRS YEAROFWEEK YEAROFWEEKISO H HH HR HRS M MI MIN MINS S SEC SECS MS MSEC US USEC NS NSEC
  NANOSECOND NANOSECONDS EPOCH EPOCH_SECOND EPOCH_SECONDS EPOCH_MILLISECOND EPOCH_MICROSECOND EPOCH_NANOSECOND TIMEZONE_HOUR TIMEZONE_MINUTE`);
const OTHER_WORDS = wordSet('NFC NFD NFKC NFKD DATE TIME DATETIME TIMESTAMP');

const at = (position: number, names: string): [string, number][] =>
  [...wordSet(names)].map((name) => [name, position]);

/** For each function, the position of its bare word. */
const POSITIONS: Partial<Record<Dialect, ReadonlyMap<string, number>>> = {
  postgres: new Map(at(1, 'normalize')),
  mysql: new Map(at(0, 'timestampdiff timestampadd get_format')),
  bigquery: new Map([
    ...at(
      1,
      'date_trunc datetime_trunc time_trunc timestamp_trunc last_day normalize normalize_and_casefold',
    ),
    ...at(2, 'date_diff datetime_diff time_diff timestamp_diff'),
  ]),
  snowflake: new Map([
    ...at(0, 'dateadd datediff date_part date_trunc timeadd timediff timestampadd timestampdiff'),
    ...at(1, 'last_day'),
  ]),
};

export function datePartArgument(p: Cursor, functionName: string, position: number): Expr | null {
  if (POSITIONS[p.dialect]?.get(functionName) !== position) return null;
  const { word, start } = p.token;
  const isPart =
    INTERVAL_UNITS[p.dialect].has(word.replace(/^SQL_TSI_/, '')) ||
    (p.dialect === 'snowflake' ? SNOWFLAKE_PARTS : OTHER_WORDS).has(word);
  return isPart ? keyword(datePart(p), start) : null;
}

/** `DAY`, or BigQuery's `WEEK(MONDAY)`. */
export function datePart(p: Cursor): string {
  const part = p.expectWord('a part of a date, such as YEAR');
  if (part !== 'WEEK' || p.dialect !== 'bigquery' || !p.accept('(')) return part;
  return `WEEK(${p.expectAny('MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY')}${p.expectAny(')')}`;
}
