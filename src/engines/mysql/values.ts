import mysql, { type FieldPacket, type TypeCast } from 'mysql2';
import { hexBytes } from '../../codecs/bytes.js';
import { exactFloat32 } from '../../codecs/float.js';
import { exactInteger } from '../../codecs/integer.js';
import { isoInstant, isoMoment } from '../../codecs/moments.js';
import { trimFraction } from '../../codecs/time.js';
import type { Json } from '../../common/json.js';
import type { ResultColumn } from '../engine.js';
import { wellKnownText } from '../well-known-text.js';
import { bitsOf } from './stored-bits.js';

const { Types } = mysql;
const BINARY_CHARSET = 63;
const FLAGS = { unsigned: 32, enum: 256, set: 2048 };

const TYPE_NAMES = new Map([
  [Types.TINY, 'tinyint'],
  [Types.SHORT, 'smallint'],
  [Types.INT24, 'mediumint'],
  [Types.LONG, 'int'],
  [Types.LONGLONG, 'bigint'],
  [Types.NEWDECIMAL, 'decimal'],
  [Types.FLOAT, 'float'],
  [Types.DOUBLE, 'double'],
  [Types.DATE, 'date'],
  [Types.TIME, 'time'],
  [Types.DATETIME, 'datetime'],
  [Types.TIMESTAMP, 'timestamp'],
  [Types.YEAR, 'year'],
  [Types.BIT, 'bit'],
  [Types.JSON, 'json'],
  [Types.VECTOR, 'vector'],
  [Types.GEOMETRY, 'geometry'],
  [Types.NULL, ''],
]);

const NUMERIC = /^(?:\w*int|decimal|float|double)$/;

/** Keeps the driver from building its own objects, which lose a geometry's kind and a vector's digits. */
export const typeCast: TypeCast = (field, next) =>
  field.type === 'GEOMETRY' || field.type === 'VECTOR' ? field.buffer() : next();

export function resultColumn(field: FieldPacket): ResultColumn {
  const has = (flag: keyof typeof FLAGS): boolean => (Number(field.flags) & FLAGS[flag]) !== 0;
  const binary = field.characterSet === BINARY_CHARSET;
  let type = field.extendedTypeName ?? field.extendedFormat ?? TYPE_NAMES.get(field.columnType ?? -1);
  if (has('enum') || has('set')) type ??= has('enum') ? 'enum' : 'set';
  if (field.columnType === Types.STRING) type ??= binary ? 'binary' : 'char';
  if (field.columnType === Types.VAR_STRING) type ??= binary ? 'varbinary' : 'varchar';
  type ??= binary ? 'blob' : 'text';
  const numeric = type !== 'point' && type !== 'multipoint' && NUMERIC.test(type);
  return { name: field.name, type: numeric && has('unsigned') ? `${type} unsigned` : type, numeric };
}

export function decodeValue(value: unknown, field: FieldPacket | undefined): Json {
  if (value === null || !field) return null;
  if (field.columnType === Types.BIT) return bitsOf(value, field);
  if (Buffer.isBuffer(value)) return decodeBytes(value, field);
  const text = String(value);
  switch (field.columnType) {
    case Types.LONGLONG:
      return exactInteger(text);
    case Types.FLOAT:
      return exactFloat32(Number(value));
    case Types.DATETIME:
      return isoMoment(text);
    case Types.TIMESTAMP:
      return isoInstant(text);
    case Types.TIME:
      return trimFraction(text);
    default:
      return typeof value === 'number' ? value : text;
  }
}

function decodeBytes(bytes: Buffer, field: FieldPacket): Json {
  switch (field.columnType) {
    case Types.GEOMETRY:
      // Four bytes of SRID come first.
      return wellKnownText(bytes.subarray(4));
    case Types.VECTOR:
      return Array.from({ length: bytes.length / 4 }, (_, index) =>
        exactFloat32(bytes.readFloatLE(4 * index)),
      );
    default:
      return hexBytes(bytes);
  }
}
