import {
  DuckDBBlobValue,
  DuckDBGeometryValue,
  DuckDBIntervalValue,
  DuckDBListVector,
  DuckDBStructVector,
  DuckDBTimestampTZValue,
  type DuckDBType,
  type DuckDBValue,
  type DuckDBValueConverter,
  type DuckDBVector,
  DuckDBTypeId as Id,
  JsonDuckDBValueConverter,
} from '@duckdb/node-api';
import { textDecoder } from '@duckdb/node-api/lib/vectors/dataAccessors.js';
import { hexBytes } from '../../codecs/bytes.js';
import { exactFloat32 } from '../../codecs/float.js';
import { exactInteger } from '../../codecs/integer.js';
import { isoInstant, isoMoment } from '../../codecs/moments.js';
import { isoZonedTime } from '../../codecs/time.js';
import type { Json } from '../../common/json.js';
import type { ResultColumn } from '../engine.js';
import { wellKnownText } from '../well-known-text.js';

// The driver prints instants in the zone of the process, and with today's offset whatever their date.
DuckDBTimestampTZValue.timezoneOffsetInMinutes = 0;

// The driver's decoder would drop a U+FEFF that begins a text.
const exactDecoder = new TextDecoder('utf-8', { ignoreBOM: true });
textDecoder.decode = exactDecoder.decode.bind(exactDecoder);

const NUMERIC = /^(?:U?(?:TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM|FLOAT|DOUBLE|DECIMAL\(\d+,\s?\d+\))$/;

export function resultColumn(name: string, type: DuckDBType): ResultColumn {
  return { name, type: type.alias ?? type.toString(), numeric: NUMERIC.test(type.toString()) };
}

type DriverJson = ReturnType<typeof JsonDuckDBValueConverter>;

const convert: DuckDBValueConverter<DriverJson> = (value, type) => {
  if (value === null || typeof value === 'string') return value;
  if (typeof value === 'bigint') return exactInteger(value);
  if (value instanceof DuckDBBlobValue) return hexBytes(value.bytes);
  if (value instanceof DuckDBGeometryValue) return wellKnownText(value.bytes);
  if (value instanceof DuckDBIntervalValue) return value.toString();
  switch (type.typeId) {
    case Id.FLOAT:
      return exactFloat32(Number(value));
    case Id.DATE:
    case Id.TIMESTAMP:
    case Id.TIMESTAMP_S:
    case Id.TIMESTAMP_MS:
    case Id.TIMESTAMP_NS:
      return infinite(value) ?? isoMoment(String(value));
    case Id.TIMESTAMP_TZ:
    case Id.TIMESTAMP_TZ_NS:
      return infinite(value) ?? isoInstant(String(value));
    case Id.TIME_TZ:
      return isoZonedTime(String(value));
    default:
      return JsonDuckDBValueConverter(value, type, convert);
  }
};

function infinite(value: DuckDBValue): string | undefined {
  if (typeof value !== 'object' || value === null || !('isFinite' in value) || value.isFinite)
    return undefined;
  const isBefore = Object.values(value).some((ticks) => ticks < 0);
  return isBefore ? '-infinity' : 'infinity';
}

/** Decodes one row, and gives up once it must be larger than the bytes that are left. */
export function decodeRow(vectors: readonly DuckDBVector[], row: number, bytesLeft: number): Json[] | null {
  let room = bytesLeft;
  const decode = (vector: DuckDBVector, index: number): Json => {
    if (--room < 0) return null;
    if (vector instanceof DuckDBListVector) {
      const items = vector.getItemVector(index);
      if (items && items.itemCount > room) room = -1;
      if (!items || room < 0) return null;
      return Array.from({ length: items.itemCount }, (_, item) => decode(items, item));
    }
    // The driver's own objects would lose a field named `__proto__`.
    if (vector instanceof DuckDBStructVector && vector.type.entryNames[0]) {
      if (!vector.isItemValid(index)) return null;
      return Object.fromEntries(
        vector.type.entryNames.map((name, entry) => [name, decode(vector.entryVectorAt(entry), index)]),
      );
    }
    const value = vector.getItem(index);
    if (typeof value === 'string') room -= value.length;
    if (value instanceof DuckDBBlobValue) room -= value.bytes.length;
    return room < 0 ? null : convert(value, vector.type, convert);
  };
  const values = vectors.map((vector) => decode(vector, row));
  return room < 0 ? null : values;
}
