import type { UnfitValue } from '../../codecs/codec.js';
import type { Json } from '../../common/json.js';
import type { ColumnSpec } from './column-spec.js';
import { tryNormalise } from './normalise.js';

/** The instant as the column keeps it. Where that has no zone, it is the time of a clock `offsetMs` ahead of UTC. */
export function nowIn(instant: Date, column: ColumnSpec, offsetMs = 0): Json | UnfitValue {
  const { family, precision = 0 } = column.type;
  const iso = new Date(instant.getTime() + (family === 'timestamptz' ? 0 : offsetMs)).toISOString();
  const [day, clock] = [iso.slice(0, 10), iso.slice(11, precision > 0 ? 20 + Math.min(precision, 3) : 19)];
  const forms: Partial<Record<typeof family, string>> = {
    date: day,
    time: clock,
    timestamptz: `${day}T${clock}Z`,
  };
  // Text is spelt as SQLite's CURRENT_TIMESTAMP is.
  return tryNormalise(forms[family] ?? `${day} ${clock}`, column);
}
