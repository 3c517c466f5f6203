import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { describeEngine, ENGINES, type EngineName } from './subjects.js';

/** A column's type, a literal of it, and the value that comes back. */
type Case = [type: string, literal: string, value: unknown];

const TYPED: Case[] = [
  ['SMALLINT', '-32768', -32768],
  ['INTEGER', '2147483647', 2147483647],
  ['BIGINT', '9007199254740991', 9007199254740991],
  ['BIGINT', '9007199254740993', '9007199254740993'],
  ['BIGINT', `'-9223372036854775808'`, '-9223372036854775808'],
  ['DOUBLE PRECISION', `'0.30000000000000004'`, 0.30000000000000004],
  ['VARCHAR(20)', `'Zoë 😀 ''q'''`, `Zoë 😀 'q'`],
  ['TEXT', `''`, ''],
  ['TEXT', 'NULL', null],
  ['DATE', `'2025-03-01'`, '2025-03-01'],
  ['TIME', `'23:59:58'`, '23:59:58'],
];

const STRICTLY_TYPED: Case[] = [
  ...TYPED,
  ['DECIMAL(19,2)', `'12345678901234567.89'`, '12345678901234567.89'],
  ['DECIMAL(5,2)', '-0.5', '-0.50'],
  ['FLOAT4', '0.1', 0.1],
  ['FLOAT4', '16777216', 16777216],
];

const POSTGRES_LIKE: Case[] = [
  ...STRICTLY_TYPED,
  ['BOOLEAN', 'false', false],
  ['FLOAT8', `'NaN'`, 'NaN'],
  ['FLOAT4', `'-Infinity'`, '-Infinity'],
  ['TIMESTAMP', `'2025-03-01 00:30:00'`, '2025-03-01T00:30:00'],
  ['TIMESTAMP', `'2025-03-01 00:30:00.000120'`, '2025-03-01T00:30:00.00012'],
  ['TIMESTAMP', `'-infinity'`, '-infinity'],
  ['TIMESTAMPTZ', `'2025-03-01 00:30:00.5+08'`, '2025-02-28T16:30:00.5Z'],
  ['TIMESTAMPTZ', `'infinity'`, 'infinity'],
  ['DATE', `'infinity'`, 'infinity'],
  ['DATE', `'12345-01-02'`, '+012345-01-02'],
  ['TIMETZ', `'12:00:00+02'`, '12:00:00+02:00'],
  ['UUID', `'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'`, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'],
  ['JSON', `'{"n": 9007199254740993}'`, '{"n": 9007199254740993}'],
  ['BIGINT[]', 'ARRAY[1, NULL, 9007199254740993]', [1, null, '9007199254740993']],
  ['INTEGER[][]', 'ARRAY[ARRAY[1], ARRAY[2]]', [[1], [2]]],
  ['TEXT[]', `ARRAY['a,b', 'NULL', '"{', '']`, ['a,b', 'NULL', '"{', '']],
  ['TIMESTAMP[]', `ARRAY[TIMESTAMP '2025-03-01 00:30:00']`, ['2025-03-01T00:30:00']],
  ['mood', `'glad'`, 'glad'],
  ['mood[]', `ARRAY['glad'::mood]`, ['glad']],
];

const CASES: Record<EngineName, Case[]> = {
  sqlite: [
    ...TYPED,
    ['REAL', '9e999', 'Infinity'],
    ['NUMERIC(10,2)', '1.98', 1.98],
    ['BLOB', `x'00ff'`, '\\x00ff'],
    ['BLOB', `x''`, '\\x'],
    ['BOOLEAN', 'true', 1],
    ['DATETIME', `'2025-03-01 00:30:00'`, '2025-03-01 00:30:00'],
  ],
  duckdb: [
    ...POSTGRES_LIKE,
    ['TINYINT', '-128', -128],
    ['UINTEGER', '4294967295', 4294967295],
    ['UBIGINT', '18446744073709551615', '18446744073709551615'],
    ['HUGEINT', '7', 7],
    ['UHUGEINT', `'${2n ** 128n - 1n}'`, `${2n ** 128n - 1n}`],
    ['BIGNUM', `'-${10n ** 50n}'`, `-${10n ** 50n}`],
    ['DECIMAL(38,10)', `'0.0000000001'`, '0.0000000001'],
    ['DATE', `'0044-03-15 (BC)'`, '-000043-03-15'],
    ['TIMESTAMP_S', `'2025-03-01 00:30:00'`, '2025-03-01T00:30:00'],
    ['TIMESTAMP_MS', `'1969-12-31 23:59:59.999'`, '1969-12-31T23:59:59.999'],
    ['TIMESTAMP_NS', `'2025-03-01 00:30:00.123456789'`, '2025-03-01T00:30:00.123456789'],
    ['TIMESTAMP_NS', `'infinity'`, 'infinity'],
    ['TIME_NS', `'00:30:00.123456789'`, '00:30:00.123456789'],
    ['INTERVAL', `'14 months 3 days 4 hours'`, '1 year 2 months 3 days 04:00:00'],
    ['BLOB', `'\\x00\\xFF'`, '\\x00ff'],
    ['BIT', `'0101'`, '0101'],
    ['INTEGER[2]', '[1, 2]', [1, 2]],
    [
      'STRUCT(__proto__ BIGINT, d DATE)',
      `(1, '2025-03-01')`,
      JSON.parse('{"__proto__": 1, "d": "2025-03-01"}'),
    ],
    ['MAP(INTEGER, DECIMAL(3,1))', 'MAP {1: 2.5}', [{ key: 1, value: '2.5' }]],
    ['UNION(n INTEGER, s TEXT)', '2', { tag: 'n', value: 2 }],
    ['GEOMETRY', `'POINT Z (1 2.5 3)'`, 'POINT Z (1 2.5 3)'],
    [
      'GEOMETRY',
      `'GEOMETRYCOLLECTION (POINT EMPTY, LINESTRING (0 0, 1 1))'`,
      'GEOMETRYCOLLECTION (POINT EMPTY, LINESTRING (0 0, 1 1))',
    ],
    ['VARIANT', `{'a': 9007199254740993}`, { a: '9007199254740993' }],
  ],
  postgres: [
    ...POSTGRES_LIKE,
    ['NUMERIC', `'NaN'`, 'NaN'],
    ['CHAR(3)', `'a'`, 'a  '],
    ['DATE', `'0044-03-15 BC'`, '-000043-03-15'],
    ['TIMESTAMPTZ', `'1800-01-01 00:00:00+00'`, '1800-01-01T00:00:00Z'],
    ['INTERVAL', `'14 months 3 days 4 hours'`, '1 year 2 mons 3 days 04:00:00'],
    ['BYTEA', `'\\x00ff'`, '\\x00ff'],
    ['BYTEA[]', `ARRAY['\\x00ff'::bytea]`, ['\\x00ff']],
    ['BIT(4)', `'0101'`, '0101'],
    ['JSONB', `'[1.10, 9007199254740993]'`, '[1.10, 9007199254740993]'],
    ['MONEY', `'12.5'`, expect.stringContaining('12.50')],
    ['INET', `'192.0.2.1/24'`, '192.0.2.1/24'],
    ['MACADDR', `'08-00-2b-01-02-03'`, '08:00:2b:01:02:03'],
    ['INT8RANGE', `'[1,5]'`, '[1,6)'],
    ['DATERANGE', `'[2025-03-01,)'`, '[2025-03-01,)'],
    ['POINT', `'(1,2.5)'`, '(1,2.5)'],
    ['BOX[]', `ARRAY[box '(1,1),(0,0)', box '(2,2),(0,0)']`, '{(1,1),(0,0);(2,2),(0,0)}'],
    ['TSVECTOR', `'a:1'`, `'a':1`],
    ['OID', '7', 7],
    ['pair', `(1, 'a b')`, '(1,"a b")'],
    ['counter', '7', 7],
    ['counter[]', `'{7}'`, [7]],
  ],
  mysql: [
    ...STRICTLY_TYPED,
    ['BOOLEAN', 'true', 1],
    ['MEDIUMINT', '-8388608', -8388608],
    ['BIGINT UNSIGNED', '18446744073709551615', '18446744073709551615'],
    ['DATETIME', `'2025-03-01 00:00:00'`, '2025-03-01T00:00:00'],
    ['DATETIME(6)', `'2025-03-01 00:30:00.000120'`, '2025-03-01T00:30:00.00012'],
    ['TIMESTAMP(1)', `'2025-03-01 00:30:00.5'`, '2025-02-28T16:30:00.5Z'],
    ['DATE', `'0000-00-00'`, '0000-00-00'],
    ['TIME(6)', `'-838:59:58.000010'`, '-838:59:58.00001'],
    ['YEAR', '2025', 2025],
    ['BIT(10)', `b'101'`, '0000000101'],
    ['BINARY(2)', `x'00ff'`, '\\x00ff'],
    ['BLOB', `x'00ff'`, '\\x00ff'],
    ['VARCHAR(5) COLLATE utf8mb4_bin', `'é'`, 'é'],
    ['VARCHAR(5) CHARACTER SET latin1', `'é'`, 'é'],
    [`ENUM('sad', 'glad')`, `'glad'`, 'glad'],
    [`SET('a', 'b')`, `'b,a'`, 'a,b'],
    ['JSON', `'{"n": 9007199254740993, "s": "é"}'`, '{"n": 9007199254740993, "s": "é"}'],
    ['POINT', 'POINT(1, 2.5)', 'POINT (1 2.5)'],
    [
      'GEOMETRY',
      `ST_GeomFromText('MULTIPOLYGON(((0 0,1 0,1 1,0 0)))')`,
      'MULTIPOLYGON (((0 0, 1 0, 1 1, 0 0)))',
    ],
  ],
};

const MOOD = `CREATE TYPE mood AS ENUM ('sad', 'glad');`;

// Each server is set up to write values in the least helpful way that it can.
const PREAMBLE: Record<EngineName, string> = {
  duckdb: MOOD,
  sqlite: '',
  postgres: `${MOOD} CREATE TYPE pair AS (n int, s text); CREATE DOMAIN counter AS bigint;
    DO $$ DECLARE setting text; BEGIN
      FOREACH setting IN ARRAY ARRAY['TimeZone = ''Asia/Kathmandu''', 'DateStyle = German', 'IntervalStyle = sql_standard',
        'bytea_output = escape', 'extra_float_digits = -3', 'standard_conforming_strings = off']
      LOOP EXECUTE format('ALTER DATABASE %I SET %s', current_database(), setting); END LOOP; END $$;`,
  mysql: `SET time_zone = '+08:00', sql_mode = ''; ALTER DATABASE CHARACTER SET utf8mb4;`,
};

beforeAll(() => void vi.stubEnv('TZ', 'Asia/Shanghai'));
afterAll(() => void vi.unstubAllEnvs());

for (const name of ENGINES) {
  const cases = CASES[name].map(([type, literal, value], index) => ({
    type,
    literal,
    value,
    column: `c${index}`,
  }));
  const setup = `${PREAMBLE[name]}
    CREATE TABLE every (${cases.map(({ column, type }) => `${column} ${type}`)});
    INSERT INTO every VALUES (${cases.map(({ literal }) => literal)});`;

  describeEngine(name, setup, (subject) => {
    it.each(cases)('gives $type $literal exactly, to reads and writes alike', async ({ column, value }) => {
      const sql = `SELECT ${column} FROM every`;
      expect(await subject.value(sql)).toEqual(value);
      expect((await subject.writer.transaction(({ execute }) => execute(sql))).rows).toEqual([[value]]);
    });

    it('states the type of a number that it gives as text', async () => {
      const { columns, rows } = await subject.read(`SELECT 9007199254740993 AS id, '12' AS code`);
      expect(JSON.parse(JSON.stringify(rows))).toEqual([['9007199254740993', '12']]);
      expect(columns).toMatchObject([
        { type: expect.stringMatching(/int/i), numeric: true },
        { numeric: false },
      ]);
    });

    it('reads a backslash as its dialect does by default', async () => {
      expect(await subject.value(String.raw`SELECT 'a\\b'`)).toBe(name === 'mysql' ? 'a\\b' : 'a\\\\b');
    });

    it('lists every type in the catalog', async () => {
      const families = (await subject.table('every'))?.columns.map(({ type }) => type.family);
      expect(families).toHaveLength(cases.length);
      expect(families?.slice(4, 11)).toEqual(['integer', 'float', 'text', 'text', 'text', 'date', 'time']);
    });
  });
}
