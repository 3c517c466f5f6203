// For each engine, every type that a field can have: its awkward values, and random ones, as SQL.
import fc from 'fast-check';
import type { EngineName } from '../engines/subjects.js';

export type Column = [type: string, awkward: string[], random: fc.Arbitrary<string>];

const quoted = (text: string) => `'${text.replaceAll("'", "''")}'`;
const texts = (...each: string[]) => each.map(quoted);

function integers(type: string, bits: bigint, signed = true): Column {
  const [min, max] = signed ? [-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n] : [0n, 2n ** bits - 1n];
  return [type, texts(`${min}`, `${max}`), fc.bigInt({ min, max }).map((value) => `'${value}'`)];
}

function decimals(type: string, digits: number, scale: number, ...awkward: string[]): Column {
  const max = 10n ** BigInt(digits) - 1n;
  const pointed = (units: bigint) =>
    quoted(
      String(units).replace(/\d+/, (all) => {
        const padded = all.padStart(scale + 1, '0');
        return `${padded.slice(0, -scale)}.${padded.slice(-scale)}`;
      }),
    );
  return [
    type,
    [...[0n, 1n, max].map(pointed), ...texts(...awkward)],
    fc.bigInt({ min: -max, max }).map(pointed),
  ];
}

const FINITE = { noNaN: true, noDefaultInfinity: true };
const doubles = fc.double(FINITE).map((value) => `'${value}'`);
const singles = fc.float(FINITE).map((value) => `'${value}'`);
const DOUBLES = texts('0.30000000000000004', '5e-324', '1.7976931348623157e308', '9007199254740992');
const SINGLES = texts('0.1', '3.4028234663852886e38', '33554448', '9e9', '1.1754943508222875e-38');
const NON_FINITE = texts('NaN', 'Infinity', '-Infinity');

const words = fc.string({ unit: fc.constantFrom(...'a Zé😀\'"\\\n\t%\u0001\ufffd\ufeff'), maxLength: 8 });
const text = (type: string): Column => [
  type,
  texts('', 'NULL', '{"a":1}', '007', 'a ', '\ufeffa'),
  words.map(quoted),
];

const isoMoments = fc
  .date({ min: new Date('1971-01-01'), max: new Date('2037-01-01'), noInvalidDate: true })
  .map((date) => date.toISOString().replace('T', ' '));
const clock = (start: number, end: number, more = '') =>
  isoMoments.map((moment) => quoted(moment.slice(start, end) + more));

const DOCUMENTS = texts(
  '{"b": 1,  "a": [1.10, 1e2], "2": null}',
  '"hello"',
  '"123"',
  String.raw`"{\"a\": 1}"`,
  '123',
  'true',
  'null',
  '9007199254740993',
  '[1.00000000000000000001]',
  '{"$json":"1"}',
  '{"$null":true}',
  '{"$number":"1"}',
  '{"amount":5,"currency":"EUR"}',
  '{"__proto__":{"a":1}}',
  `${'['.repeat(30)}${']'.repeat(30)}`,
);
const documents = (type: string): Column => [
  type,
  DOCUMENTS,
  fc
    .tuple(fc.jsonValue({ maxDepth: 2 }), fc.nat(2))
    .map(([document, indent]) => quoted(JSON.stringify(document, null, indent))),
];

const bytes = (type: string, literal: (hex: string) => string, size?: number): Column => [
  type,
  size ? [] : [literal('')],
  fc
    .uint8Array({ minLength: size, maxLength: size })
    .map((each) => literal(Buffer.from(each).toString('hex'))),
];

const BOOLEANS: Column = ['BOOLEAN', [], fc.constantFrom('true', 'false')];
const MOODS = fc.constantFrom(...texts('sad', "it's Glad"));
const MOOD = `ENUM ('sad', 'it''s Glad')`;
const FAR_DAYS = ['0044-03-15 (BC)', '0001-12-31 (BC)', '12345-01-02', '0001-01-01'];
const endless = (time: string) => texts('infinity', '-infinity', ...FAR_DAYS.map((day) => day + time));

const STRICT: Column[] = [
  integers('SMALLINT', 16n),
  integers('INTEGER', 32n),
  integers('BIGINT', 64n),
  decimals('DECIMAL(38,10)', 38, 10),
  text('VARCHAR(8)'),
  text('TEXT'),
  text('CHAR(8)'),
  BOOLEANS,
  documents('JSON'),
];

const POSTGRES_LIKE: Column[] = [
  ...STRICT,
  ['FLOAT8', [...DOUBLES, ...NON_FINITE], doubles],
  ['FLOAT4', [...SINGLES, ...NON_FINITE], singles],
  ['DATE', endless(''), clock(0, 10)],
  ['TIME', texts('24:00:00', '00:00:00'), clock(11, 23, '001')],
  ['TIMESTAMP', endless(' 10:00:00.5'), clock(0, 23, '001')],
  ['TIMESTAMPTZ', endless(' 10:00:00.5+00'), clock(0, 23, '+05:45')],
  ['UUID', [], fc.uuid().map(quoted)],
  ['mood', [], MOODS],
];

/** An array of each of these types, of its awkward values and of random ones, with NULL among them. */
const arraysOf = (columns: Column[]): Column[] =>
  columns.map(([type, awkward, random]) => {
    const array = (items: string[]) => `ARRAY[${items.map((item) => `CAST(${item} AS ${type})`)}]::${type}[]`;
    const items = fc.array(
      fc.oneof({ arbitrary: random, weight: 5 }, { arbitrary: fc.constant('NULL'), weight: 1 }),
      { maxLength: 3 },
    );
    return [`${type}[]`, [array(awkward), array([])], items.map(array)];
  });

const MARKS = texts('a,b', '{x}', '[y]', ' z ', 'null', '"', '\\', "'");
const markedText: Column = ['TEXT', MARKS, fc.constantFrom(...MARKS)];
const SHARED_ARRAYS = arraysOf([...POSTGRES_LIKE, markedText]);

export const ARRAYS = {
  postgres: [
    ...SHARED_ARRAYS,
    ...arraysOf([bytes('BYTEA', (hex) => `'\\x${hex}'`)]),
    ['INT[][]', texts('{{1,2},{3,NULL}}'), fc.constant(`'{{{1}}}'`)],
  ],
  duckdb: [
    ...SHARED_ARRAYS.filter(([type]) => type !== 'JSON[]'),
    ...arraysOf([bytes('BLOB', (hex) => `unhex('${hex}')`), ...arraysOf([markedText, text('TEXT')])]),
    ['INTEGER[2]', [], fc.constant('[1, NULL]')],
  ],
} satisfies Partial<Record<EngineName, Column[]>>;

export const PREAMBLE: Record<EngineName, string> = {
  duckdb: `CREATE TYPE mood AS ${MOOD};`,
  postgres: `CREATE TYPE mood AS ${MOOD};`,
  sqlite: '',
  mysql: `SET sql_mode = 'STRICT_ALL_TABLES,NO_BACKSLASH_ESCAPES', NAMES utf8mb4; ALTER DATABASE CHARACTER SET utf8mb4;`,
};

export const COLUMNS: Record<EngineName, Column[]> = {
  duckdb: [
    ...POSTGRES_LIKE,
    integers('UBIGINT', 64n, false),
    integers('HUGEINT', 128n),
    ['TIMESTAMP_S', [], clock(0, 19)],
    ['TIMESTAMP_NS', texts('infinity'), clock(0, 23, '000001')],
    bytes('BLOB', (hex) => `unhex('${hex}')`),
  ],
  postgres: [
    ...POSTGRES_LIKE,
    decimals('NUMERIC(5,2)', 5, 2, 'NaN'),
    ['NUMERIC', [...NON_FINITE, `'1e-40'`], fc.bigInt().map((whole) => `'${whole}.5'`)],
    documents('JSONB'),
    bytes('BYTEA', (hex) => `'\\x${hex}'`),
  ],
  mysql: [
    ...STRICT,
    integers('BIGINT UNSIGNED', 64n, false),
    decimals('FLOAT(7,2)', 6, 2),
    ['DOUBLE', DOUBLES, doubles],
    ['FLOAT', SINGLES, singles],
    ['DATE', texts('0001-01-01', '9999-12-31'), clock(0, 10)],
    ['TIME(6)', texts('-838:59:59', '24:00:00', '100:00:00.5', '-00:00:00.5'), clock(11, 23, '001')],
    ['DATETIME(6)', [], clock(0, 23, '001')],
    ['TIMESTAMP(3) NULL', [], clock(0, 23)],
    [
      'VARCHAR(8) CHARACTER SET latin1',
      [],
      fc.nat(254).map((code) => `x'${(code + 257).toString(16).slice(1)}'`),
    ],
    [MOOD, [], MOODS],
    bytes('BLOB', (hex) => `x'${hex}'`),
    bytes('BINARY(3)', (hex) => `x'${hex}'`, 3),
  ],
  sqlite: [
    integers('INTEGER', 64n),
    decimals('DECIMAL(10,2)', 10, 2),
    ['NUMERIC', [`'9007199254740993'`, '0.1 + 0.2'], doubles],
    ['REAL', [...DOUBLES, '9e999', '-9e999'], doubles],
    text('VARCHAR(8)'),
    text('TEXT'),
    BOOLEANS,
    documents('JSON'),
    ['DATE', [], clock(0, 10)],
    ['TIME', [], clock(11, 19)],
    ['DATETIME', [], clock(0, 23, '001')],
    bytes('BLOB', (hex) => `x'${hex}'`),
  ],
};

/** SQL that shows all that a column holds, without the gateway's own forms. */
export function exactly(engine: EngineName, name: string, type: string) {
  if (engine === 'sqlite') return `hex(quote(${name}))`;
  if (engine !== 'mysql') return `CAST(${name} AS text)`;
  return `hex(CAST(${name}${type.startsWith('FLOAT') ? ' + 0e0' : ''} AS BINARY))`;
}
