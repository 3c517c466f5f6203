const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +/;
const TIME = /(?:t|,? +)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? *(?:[ap]m)? *(?:z|utc|gmt|[-+]\d\d?(?::?\d\d)?)?$/;

/**
 * Every day that `written` could mean, as `YYYY-MM-DD`: two for `03/04/2026`, none if it is no date.
 * A time of day is dropped. A year needs four digits.
 */
export function readingsOfDate(written: string): string[] {
  if (written.length > 80) return [];
  const date = written.trim().toLowerCase().replace(WEEKDAY, '').replace(TIME, '');
  const parts = /^(\d{4})(\d\d)(\d\d)$/.exec(date)?.slice(1) ?? date.split(/[-/., ]+/).filter(Boolean);
  if (parts.length !== 3) return [];
  const [a = '', b = '', c = ''] = parts;
  const readings = /^\d{4}$/.test(a) ? [dayOf(a, b, c)] : [dayOf(c, b, a), dayOf(c, a, b)];
  return [...new Set(readings.filter((reading) => reading !== null))];
}

function dayOf(year: string, month: string, day: string): string | null {
  const dayDigits = /^(\d\d?)(?:st|nd|rd|th)?$/.exec(day)?.[1];
  const named = month.length >= 3 ? MONTHS.findIndex((name) => name.startsWith(month)) + 1 : 0;
  if (!dayDigits || !/^\d{4}$/.test(year) || !(named || /^\d\d?$/.test(month))) return null;
  const iso = `${year}-${String(named || month).padStart(2, '0')}-${dayDigits.padStart(2, '0')}`;
  // `Date` rolls 30 February over into March.
  return new Date(iso).toJSON()?.startsWith(iso) ? iso : null;
}
