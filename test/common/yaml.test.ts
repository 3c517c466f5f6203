import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readingsOfDate } from '../../src/common/yaml/dates.js';
import {
  ExactNumber,
  InvalidFileError,
  nearest,
  parseYaml,
  readData,
  readYaml,
  toJson,
  yamlFromValue,
} from '../../src/common/yaml/index.js';
import { faultsOf } from '../contract/faults.js';
import { scratchFolder } from '../support/scratch.js';

const data = (text: string) => toJson(parseYaml(text, 'a.yml').root);
const saved = (bytes: string | Uint8Array, name = 'a.yml') => {
  const path = join(scratchFolder(), name);
  writeFileSync(path, bytes);
  return path;
};

describe('YAML 1.1', () => {
  it.each([
    ['[yes, No, on, OFF, y, n, "no", ~]', [true, false, true, false, 'y', 'n', 'no', null]],
    ['a: [010, 0x1F, 0b11, 1:30, 1_000, 08, 1e3, 1.5e+3]', { a: [8, 31, 3, 90, 1000, '08', '1e3', 1500] }],
    ['{"a": 1e-05, "b": "\\ud83d\\ude00"}', { a: 0.00001, b: '😀' }],
    ['{\n\t"a": [\n\t\t1\n\t]\n}', { a: [1] }],
    ['no: 1\n007: 2\n1.10: 3', { no: 1, '007': 2, '1.10': 3 }],
    ['[9007199254740993, 2026-05-15, !!str 5]', ['9007199254740993', '2026-05-15', '5']],
    ['a: &x {p: 1, q: 2}\nb: {q: 3, <<: *x}', { a: { p: 1, q: 2 }, b: { p: 1, q: 3 } }],
    ['{"<<": 1}', { '<<': 1 }],
    ['---\na: 1\n---\n', { a: 1 }],
    ['# nothing\n', null],
  ])('reads %j', (text, expected) => expect(data(text)).toEqual(expected));

  it('keeps __proto__ as an ordinary key', () => {
    expect(Object.entries(data('__proto__: {a: 1}') as object)).toEqual([['__proto__', { a: 1 }]]);
  });

  it('reads any JSON as JSON.parse does', () => {
    const property = fc.property(fc.json({ stringUnit: 'binary' }), (json) => {
      expect(JSON.stringify(data(`[${json}]`))).toBe(JSON.stringify([JSON.parse(json)]));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it.each([
    ['a: 1\nb: 2\na: 3', 3, /given twice/],
    ['a:\n\tb: 1', 2, /Indent with spaces/],
    ['- a: 1\n\tb: 2', 2, /Indent with spaces/],
    ['a: 1\ntables: [*]', 2, /\["\*"\]/],
    ['a:\u00a01\nb: 2', 2, /no-break spaces/],
    ['```yaml\na: 1\n```', 1, /Remove the ```/],
    ['a: *gone', 1, /no anchor/],
    ['a: &a [*a]', 1, /no anchor/],
    ['a: 1\n---\nb: 2', 3, /second document/],
    ['a: !env HOME', 1, /tag/],
    ['a: {{ name }}', 1, /cannot be a key/],
    [`a: ${'['.repeat(100_000)}`, 1, /100 levels/],
  ])('refuses case %#, with its line', (text, line, cause) => {
    const [fault] = faultsOf(() => data(text));
    expect(fault).toMatchObject({ file: 'a.yml', line });
    expect(`${fault?.message} ${fault?.remedy}`).toMatch(cause);
  });

  it.each([
    ['wide', 12, (alias: string) => `[${Array(9).fill(alias)}]`],
    ['deep', 200, (alias: string) => `[${alias}]`],
  ])('refuses aliases that grow too %s', (_how, levels, level) => {
    const lines = Array.from({ length: levels }, (_, n) => `a${n + 1}: &a${n + 1} ${level(`*a${n}`)}`);
    expect(faultsOf(() => data(`a0: &a0 x\n${lines.join('\n')}`))).toMatchObject([
      { message: expect.stringMatching(/Aliases expand/) },
    ]);
  });

  it('throws nothing but faults, whatever the text', () => {
    const pieces = fc.constantFrom(
      ...'a|: |- |\n|  |[|]|{|}|,|&a |*a|<<: |"|0x_|1:2|!!int |? |#|---|>|.inf|\t'.split('|'),
    );
    const property = fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
      try {
        data(parts.join(''));
      } catch (error) {
        expect(error).toBeInstanceOf(InvalidFileError);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  it('refuses a circular object', () => {
    const loop: Record<string, unknown> = {};
    loop.self = loop;
    expect(() => yamlFromValue(loop, 'code')).toThrow(/circular/);
  });
});

describe('files', () => {
  const text = 'name: Café\nlist:\n  - a\n  - text: |\n      one\n      two\n';

  it.each([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['a BOM', `\uFEFF${text}`],
  ])('reads the same values and lines with %s', async (_how, variant) => {
    const file = await readYaml(saved(variant));
    expect(toJson(file.root)).toEqual({ name: 'Café', list: ['a', { text: 'one\ntwo\n' }] });
    expect([file.lineOf(['list', 1, 'text']), file.lineOf(['list', 9])]).toEqual([4, 2]);
  });

  it.each([
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le'), 1],
    ['UTF-16 with no BOM', Buffer.from('a: 1', 'utf16le'), 1],
    ['Latin-1', Buffer.from(`\n${text}`, 'latin1'), 2],
  ])('refuses %s', async (_how, bytes, line) => {
    await expect(readYaml(saved(bytes))).rejects.toThrow(`a.yml:${line}: The text is not UTF-8.`);
  });

  it('refuses a missing file, a folder and a huge file', async () => {
    const huge = saved('');
    truncateSync(huge, 65 * 2 ** 20);
    await expect(readYaml(huge)).rejects.toThrow(/larger than 64 MiB/);
    await expect(readYaml(`${huge}.gone`)).rejects.toThrow(/no such file/);
    await expect(readYaml(scratchFolder())).rejects.toThrow(/is a folder/);
  });

  it('reads JSON with a BOM, and names the line of broken JSON', async () => {
    expect(await readData(saved('\uFEFF{"a": 1}', 'a.json'))).toEqual({ a: 1 });
    await expect(readData(saved('{\n"a": 1\n"b": [}', 'a.json'))).rejects.toThrow(/a\.json:3: /);
  });
});

describe('dates', () => {
  it.each([
    '2026-05-15',
    '2026/5/15',
    '2026.05.15',
    '20260515',
    '15/05/2026',
    '5/15/2026',
    '15.05.2026',
    '15 May 2026',
    '15-MAY-2026',
    'May 15th, 2026',
    'Friday, May 15, 2026',
    '2026-05-15T23:30:00-08:00',
    '2026-05-15 00:00:00',
    '5/15/2026 1:30 PM',
  ])('reads %s', (written) => expect(readingsOfDate(written)).toEqual(['2026-05-15']));

  it('gives both readings of an ambiguous date, and one where they agree', () => {
    expect(readingsOfDate('03/04/2026')).toEqual(['2026-04-03', '2026-03-04']);
    expect(readingsOfDate('03/03/2026')).toEqual(['2026-03-03']);
  });

  it.each(['2026-02-30', '2026-13-01', '15/05/26', '46157', 'May 2026', ''])(
    'finds no date in %j',
    (written) => expect(readingsOfDate(written)).toEqual([]),
  );
});

describe('exact numbers', () => {
  const exact = (text: string) => ExactNumber.parse(text) as ExactNumber;

  it.each([
    ['1.50e1', '15'],
    ['-0.0', '0'],
    ['+.5', '0.5'],
    ['1e-7', '0.0000001'],
    ['100', '100'],
    ['12345678901234567.890', '12345678901234567.89'],
  ])('reads %s as %s', (written, text) => expect(exact(written).text).toBe(text));

  it('tells apart what a float cannot', () => {
    expect(exact('9007199254740993').compare(exact('9007199254740992'))).toBe(1);
    expect(exact('-0.10000000000000000001').compare(exact('-0.1'))).toBe(-1);
    expect(exact('5.00').compare(exact('5'))).toBe(0);
  });
});

it('finds the nearest name only when one is near', () => {
  expect(nearest('blocked_colums', ['blocked_principals', 'blocked_columns'])).toBe('blocked_columns');
  expect(nearest('nmae', ['name', 'table'])).toBe('name');
  expect(nearest('owner', ['name', 'table'])).toBeUndefined();
});
