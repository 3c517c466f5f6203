import pg from 'pg';
import { exactFloat, exactFloat32 } from '../../codecs/float.js';
import { exactInteger } from '../../codecs/integer.js';
import { isoInstant, isoMoment } from '../../codecs/moments.js';
import { isoZonedTime } from '../../codecs/time.js';
import type { Json } from '../../common/json.js';
import type { ReadResult, ResultColumn } from '../engine.js';
import type { Caps } from '../limits.js';
import { RowCollector } from '../row-collector.js';
import type { Answer, Statement } from './link.js';

type Decode = (text: string) => Json;
type Nested = string | null | Nested[];

const asText: Decode = (text) => text;

/** By the type's output function, which a domain shares with its base type. */
const DECODERS = new Map<string, Decode>([
  ['boolout', (text) => text === 't'],
  ['int2out', Number],
  ['int4out', Number],
  ['int8out', exactInteger],
  ['oidout', Number],
  ['float4out', (text) => exactFloat32(Number(text))],
  ['float8out', (text) => exactFloat(Number(text))],
  ['date_out', isoMoment],
  ['timestamp_out', isoMoment],
  ['timestamptz_out', utcInstant],
  ['timetz_out', isoZonedTime],
]);

const NUMERIC = /^(?:int[248]|float[48]|numeric_)out$/;
const TEXT_ARRAY: number = 1009;
const splitArray: (text: string) => Nested[] = pg.types.getTypeParser(TEXT_ARRAY);

/** Reads are in UTC already. Writes keep the server's zone, which defaults and triggers may rely on. */
function utcInstant(text: string): string {
  const [, sign, hours, minutes = '0', seconds = '0'] =
    /:\d\d(?:\.\d+)?([+-])(\d\d)(?::(\d\d))?(?::(\d\d))?/.exec(text) ?? [];
  const offset =
    (sign === '-' ? -1000 : 1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
  if (!offset) return isoInstant(text);
  const [whole, fraction] = isoMoment(text).split('.');
  const utc = new Date(Date.parse(`${whole}Z`) - offset).toJSON();
  return utc ? utc.replace('.000', fraction ? `.${fraction}` : '') : text;
}

interface ResultType extends Omit<ResultColumn, 'name'> {
  readonly decode: Decode;
}

const DESCRIBE_TYPES = `
  SELECT f.id || ':' || f.modifier, pg_catalog.format_type(f.id, f.modifier), t.typoutput::text,
    CASE WHEN e.typdelim = ',' THEN e.typoutput::text END
  FROM ROWS FROM (pg_catalog.unnest($1::oid[]), pg_catalog.unnest($2::int[])) f(id, modifier)
  JOIN pg_catalog.pg_type t ON t.oid = f.id LEFT JOIN pg_catalog.pg_type e ON e.oid = t.typelem`;

const keyOf = (field: pg.FieldDef): string => `${field.dataTypeID}:${field.dataTypeModifier}`;

/** Turns PostgreSQL's text into exact values. It asks the server about each type once. */
export class ResultDecoder {
  private readonly types = new Map<string, ResultType>();

  /** With `keepsBounds`, an array that is not counted from 1 stays text, which an undo can write back. */
  constructor(private readonly keepsBounds = false) {}

  async decode(
    answer: Answer,
    caps: Caps,
    send: (statement: Statement) => Promise<Answer>,
  ): Promise<ReadResult> {
    const unknown = answer.fields.filter((field) => !this.types.has(keyOf(field)));
    if (unknown.length > 0) {
      const values = [
        `{${unknown.map((field) => field.dataTypeID)}}`,
        `{${unknown.map((field) => field.dataTypeModifier)}}`,
      ];
      for (const [key, type, output, itemOutput] of (await send({ text: DESCRIBE_TYPES, values })).rows)
        this.types.set(key ?? '', resultType(type ?? '', output ?? '', itemOutput, this.keepsBounds));
    }

    const types = answer.fields.map((field) => this.types.get(keyOf(field)));
    const collector = new RowCollector(caps);
    const decode = (text: string | null, index: number): Json =>
      text === null ? null : (types[index]?.decode ?? asText)(text);
    for (const row of answer.rows) if (!collector.offer(() => row.map(decode))) break;
    if (answer.flooded) collector.offer(() => null);
    return {
      columns: answer.fields.map(({ name }, index) => ({
        name,
        type: types[index]?.type ?? '',
        numeric: types[index]?.numeric ?? false,
      })),
      rows: collector.rows,
      cutBy: collector.cutBy,
    };
  }
}

function resultType(
  type: string,
  output: string,
  itemOutput: string | null | undefined,
  keepsBounds: boolean,
): ResultType {
  if (output !== 'array_out' || !itemOutput)
    return { type, numeric: NUMERIC.test(output), decode: DECODERS.get(output) ?? asText };
  const decodeItem = DECODERS.get(itemOutput) ?? asText;
  const decode = (item: Nested): Json =>
    Array.isArray(item) ? item.map(decode) : item === null ? null : decodeItem(item);
  return {
    type,
    numeric: false,
    decode: (text) => (keepsBounds && text.startsWith('[') ? text : decode(splitArray(text))),
  };
}
