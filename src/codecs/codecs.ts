import type { TypeFamily } from '../sql/catalog.js';
import { arrayOf } from './array.js';
import { bytes } from './bytes.js';
import type { Codec, TypedColumn } from './codec.js';
import { decimal } from './decimal.js';
import { float } from './float.js';
import { integer } from './integer.js';
import { json } from './json.js';
import { boolean, member, uuid } from './labels.js';
import { date, instant, timestamp } from './moments.js';
import { printed } from './printed.js';
import { text } from './text.js';
import { time } from './time.js';

const CODECS: Readonly<Record<TypeFamily, Codec>> = {
  integer,
  decimal,
  float,
  text,
  boolean,
  date,
  time,
  timestamp,
  timestamptz: instant,
  uuid,
  json,
  enum: member,
  binary: bytes,
  other: printed,
};

export function codecOf({ type, dialect }: TypedColumn): Codec {
  if (!type.element) return CODECS[type.family];
  const item = { type: type.element, dialect };
  return arrayOf(codecOf(item), item);
}
