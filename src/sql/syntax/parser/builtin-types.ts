import type { Dialect } from '../../dialect.js';
import { wordSet } from '../../word-set.js';

const STANDARD =
  'bigint bit bool boolean char character date dec decimal double float float4 float8 int int2 int4 int8 integer interval json national nchar numeric real smallint text time timestamp timestamptz timetz uuid varchar';

/** The first word of each built-in type. SQLite and MySQL have no other kind of type. */
const BUILTIN_TYPES: Partial<Record<Dialect, ReadonlySet<string>>> = {
  duckdb:
    wordSet(`${STANDARD} bignum binary bitstring blob bpchar bytea datetime enum geometry guid hugeint int1 int16 int32 int64 int128 integral
    logical long map nvarchar oid row short signed string struct time_ns timestamp_ms timestamp_ns timestamp_s timestamp_us timestamptz_ns tinyint
    tuple ubigint uhugeint uint8 uint16 uint32 uint64 uint128 uinteger union usmallint utinyint varbinary variant varint`),
  postgres:
    wordSet(`${STANDARD} box bpchar bytea cidr circle datemultirange daterange inet int4multirange int4range int8multirange int8range jsonb
    jsonpath line lseg macaddr macaddr8 money name nummultirange numrange oid path point polygon regconfig tsmultirange tsquery tsrange tstzmultirange
    tstzrange tsvector varbit xml`),
  bigquery: wordSet(
    'array bigdecimal bigint bignumeric bool boolean byteint bytes date datetime decimal float64 geography int int64 integer interval json numeric range smallint string struct time timestamp tinyint',
  ),
  snowflake:
    wordSet(`${STANDARD} array binary byteint datetime decfloat geography geometry map number nvarchar nvarchar2 object string timestamp_ltz timestamp_ntz timestamp_tz
    timestampltz timestampntz tinyint varbinary varchar2 variant vector`),
};

export const isBuiltinType = (name: string, dialect: Dialect): boolean =>
  BUILTIN_TYPES[dialect]?.has(name) ?? true;

/** Names that PostgreSQL's own catalog has. Others, such as `integer`, are keywords, and in quotes a user's. */
const CATALOGUED = wordSet(
  'bit bool bpchar char date float4 float8 int2 int4 int8 interval json jsonb numeric text time timestamp timestamptz uuid varchar',
);

export const isBuiltinInQuotes = (key: string, dialect: Dialect): boolean =>
  dialect === 'postgres' ? CATALOGUED.has(key) : dialect !== 'snowflake' && isBuiltinType(key, dialect);
