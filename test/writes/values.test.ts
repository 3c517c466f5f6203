import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { UnfitValue } from '../../src/codecs/codec.js';
import type { ColumnType } from '../../src/sql/catalog.js';
import { parameterOf } from '../../src/writes/target/given.js';
import type { ColumnSpec } from '../../src/writes/values/column-spec.js';
import { normalise, sameValue, storedValue, tryNormalise } from '../../src/writes/values/normalise.js';

const column = (
  family: ColumnType['family'],
  type: Partial<ColumnType> = {},
  more: Partial<ColumnSpec> = {},
): ColumnSpec => ({
  name: 'c',
  stored: 'c',
  dialect: 'postgres',
  type: { family, name: family, ...type },
  nullable: false,
  computed: false,
  currency: null,
  ...more,
});

const COLUMNS = {
  smallint: column('integer', { range: { min: '-32768', max: '32767' } }),
  bigint: column('integer'),
  price: column('decimal', { precision: 5, scale: 2 }),
  fraction: column('decimal', { precision: 2, scale: 2 }),
  hundreds: column('decimal', { precision: 2, scale: -2 }),
  numeric: column('decimal'),
  sqliteDecimal: column('decimal', {}, { dialect: 'sqlite' }),
  money: column('decimal', { precision: 5, scale: 2 }, { currency: 'EUR' }),
  real: column('float', { precision: 24 }),
  double: column('float', { precision: 53 }),
  varchar: column('text', { length: 3 }),
  text: column('text'),
  char: column('text', { name: 'character(3)', length: 3 }),
  latin1: column('text', { collation: 'latin1_swedish_ci' }, { dialect: 'mysql' }),
  boolean: column('boolean'),
  enum: column('enum', { members: ['new', 'done'] }),
  uuid: column('uuid'),
  date: column('date'),
  time: column('time', { precision: 0 }),
  timestamp: column('timestamp', { precision: 3 }),
  instant: column('timestamptz'),
  json: column('json'),
  bytes: column('binary', { name: 'binary(2)' }),
};
type Name = keyof typeof COLUMNS;

const KEPT: [Name, unknown, unknown][] = [
  ['smallint', ' 098 ', 98],
  ['smallint', '-32768.0', -32768],
  ['bigint', '9007199254740993', '9007199254740993'],
  ['price', 999.9, '999.90'],
  ['price', '-0.000', '0.00'],
  ['price', '1.5e1', '15.00'],
  ['fraction', '.99', '0.99'],
  ['hundreds', 9900, '9900'],
  ['numeric', '12345678901234567.890', '12345678901234567.89'],
  ['money', '5', { amount: '5.00', currency: 'EUR' }],
  ['real', 0.1, 0.1],
  ['varchar', '😀😀😀', '😀😀😀'],
  ['varchar', 123, '123'],
  ['latin1', 'é€', 'é€'],
  ['boolean', 'FALSE', false],
  ['uuid', 'A0EEBC999C0B4EF8BB6D6BB9BD380A11', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'],
  ['date', '2024-02-29 00:00:00', '2024-02-29'],
  ['time', '09:05', '09:05:00'],
  ['timestamp', '2025-03-01 00:30:00.120000', '2025-03-01T00:30:00.12'],
  ['instant', '2025-03-01T00:30:00.000001-0530', '2025-03-01T06:00:00.000001Z'],
  ['json', { $json: '{"a":1.5}' }, { a: 1.5 }],
  ['json', { $json: '{"a": 1.50}' }, { $json: '{"a": 1.50}' }],
  ['json', 'text', { $json: '"text"' }],
  ['json', { $json: '[9007199254740993]' }, { $json: '[9007199254740993]' }],
  ['json', { currency: 'EUR', amount: 5 }, { $json: '{"amount":5,"currency":"EUR"}' }],
  ['json', { $json: 'null' }, { $json: 'null' }],
];

const REFUSED: [Name, ...unknown[]][] = [
  ['smallint', 32768, 1.5, '1,000', '', true, '0x10', [1], null],
  ['bigint', 2 ** 53],
  ['price', '1.005', 1000, 0.1 + 0.2, 'Infinity'],
  ['fraction', 1],
  ['hundreds', 150, 10000],
  ['numeric', 1234567890.1234567],
  ['sqliteDecimal', '12345678901234567.89'],
  ['money', 5, 'NaN', { amount: 5, currency: 'EUR' }, { amount: '5', currency: 'USD' }],
  ['real', 16777217, 0.123456789, 1e39],
  ['double', '0.12345678901234567891', '1e999'],
  ['varchar', 'abc ', 'a\0', '\ud83d', 1.5, {}],
  ['text', 'x'.repeat(65_537)],
  ['char', 'a '],
  ['latin1', 'ł'],
  ['boolean', 'yes', 2, [true]],
  ['enum', 'NEW', 0],
  ['uuid', 'a0eebc99'],
  ['date', '2023-02-29', '01/02/2025', '2025-01-02T10:00', '+002025-01-01', 20250102],
  ['time', '24:01', '-01:00', '09:05:00.5'],
  ['timestamp', '2025-03-01T00:30:00Z', '2025-03-01T00:30:00.1234'],
  ['instant', '2025-03-01T00:30:00', '2025-03-01T00:30:00+99:00'],
  ['json', [2 ** 60], { $json: '{' }, JSON.parse(`${'['.repeat(500)}${']'.repeat(500)}`)],
  ['bytes', '\\x00', 'c0ff'],
];

describe('a value for a column', () => {
  it.each(KEPT)('%s keeps %j as %j', (name, given, normal) => {
    expect(normalise(given, COLUMNS[name])).toEqual(normal);
    expect(normalise(normal, COLUMNS[name])).toEqual(normal);
  });

  it.each(REFUSED)('%s refuses what it would round, cut or misread', (name, ...values) => {
    for (const value of values)
      expect(tryNormalise(value, COLUMNS[name]), JSON.stringify(value)).toBeInstanceOf(UnfitValue);
  });

  it('is refused or has a normal form that is stable, whatever it is', () => {
    const anything = fc.oneof(
      fc.jsonValue(),
      fc.double().map(String),
      fc.date({ noInvalidDate: true }).map((date) => date.toISOString()),
    );
    const stable = fc.property(fc.constantFrom(...Object.values(COLUMNS)), anything, (spec, value) => {
      const normal = tryNormalise(value, spec);
      if (!(normal instanceof UnfitValue)) expect(normalise(normal, spec)).toEqual(normal);
    });
    fc.assert(stable, { seed: 7, numRuns: 3000 });
  });

  it('reads back from an engine in the same form, or as stored where it has none', () => {
    expect(storedValue('ab ', COLUMNS.char)).toBe('ab');
    expect(storedValue(Math.fround(0.1), COLUMNS.real)).toBe(0.1);
    expect(storedValue(1.5, COLUMNS.money)).toEqual({ amount: '1.50', currency: 'EUR' });
    expect(storedValue('"text"', COLUMNS.json)).toEqual({ $json: '"text"' });
    expect(storedValue(1.005, COLUMNS.price)).toBe(1.005);
  });

  it('keeps the meaning of a document as the first release stored it', () => {
    const stored = (text: string) => storedValue(text, COLUMNS.json);
    expect(sameValue('123', stored('"123"'))).toBe(true);
    expect(sameValue('123', stored('123'))).toBe(false);
    expect(sameValue({ a: 1.5, b: [] }, stored('{"b": [], "a": 1.50}'))).toBe(true);
    expect(sameValue({ $json: '[9007199254740993]' }, stored(' [9007199254740993]'))).toBe(true);
    expect(sameValue({ $json: '[9007199254740993]' }, stored('[9007199254740992]'))).toBe(false);
    expect(sameValue(null, stored('null'))).toBe(false);
    expect(parameterOf({ column: COLUMNS.json, value: '123' })).toBe('"123"');
  });
});
