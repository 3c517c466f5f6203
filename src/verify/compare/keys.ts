// Keys compare as text. A certified date or boolean takes the result's spelling, if its column holds such values.
import type { Json } from '../../common/json.js';
import { readingsOfDate } from '../../common/yaml/dates.js';
import { quoted } from '../../common/yaml/node.js';
import { booleanOf } from '../../common/yaml/scalars.js';

const MOMENT = /^(.+?)(?:[T ] *(\d\d?):(\d\d)(?::(\d\d)(?:\.(\d+))?)?(?: *(Z|UTC|[-+]\d\d(?::?\d\d)?))?)?$/i;
const STORED_MOMENT = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d(?:\.\d+)?Z?)?$/;

export function keyText(cell: Json): string {
  if (cell === null) return 'None';
  if (typeof cell === 'boolean') return cell ? 'True' : 'False';
  return typeof cell === 'object' ? JSON.stringify(cell) : String(cell).trim().normalize();
}

/** How to spell the keys, certified and actual alike, of a column whose result holds `cells`. */
export function keySpelling(cells: readonly Json[]): (cell: Json) => string {
  const present = cells.filter((cell) => cell !== null);
  if (present.length === 0) return keyText;
  if (present.every((cell) => typeof cell === 'boolean'))
    return (cell) => keyText(booleanOf(keyText(cell)) ?? cell);
  // SQLite and MySQL give booleans as 0 and 1.
  if (present.every((cell) => cell === 0 || cell === 1))
    return (cell) => keyText(typeof cell === 'boolean' ? Number(cell) : cell);
  if (present.every((cell) => typeof cell === 'string' && STORED_MOMENT.test(cell)))
    return (cell) => momentText(keyText(cell));
  return keyText;
}

/** ISO 8601 in UTC, less a time of midnight; `written` itself if it is no date. */
function momentText(written: string): string {
  const [, date = '', hour = '0', minute = '00', second = '00', fraction = '', zone = 'Z'] =
    (written.length <= 80 && MOMENT.exec(written)) || [];
  // A time left in `date` is in a spelling that is not understood, and must not be dropped.
  const [day, otherDay] = date.includes(':') ? [] : readingsOfDate(date);
  if (otherDay)
    throw new Error(`The key ${quoted(written)} could be ${day} or ${otherDay}. Write it as YYYY-MM-DD.`);
  const offset = /^[-+]/.test(zone) ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}` : 'Z';
  const moment = new Date(`${day}T${hour.padStart(2, '0')}:${minute}:${second}${offset}`);
  if (!day || Number.isNaN(moment.getTime())) return written;
  const tail = `.${fraction}`.replace(/\.?0*$/, '');
  return `${moment.toISOString().slice(0, 19)}${tail}`.replace(/T00:00:00$/, '');
}
