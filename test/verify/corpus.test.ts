import { describe, expect, it } from 'vitest';
import { loadExamples, parseExamples } from '../../src/verify.js';
import { fileWith } from './setup.js';

const load = (text: string) => loadExamples(fileWith(text));
const row = (lines: string) => `- sql: SELECT 1\n- sql: SELECT 2\n  ${lines.replaceAll('\n', '\n  ')}\n`;

describe('a corpus', () => {
  it('fills in defaults, and merges unknown keys over metadata', async () => {
    const [, example] = await load(
      row('metadata: {type: a, kept: 1}\ntype: b\nurl: c\nexpected_by: d\n__proto__: e'),
    );
    expect(example).toMatchObject({
      id: null,
      question: '',
      principal: null,
      expected: null,
      ordered: false,
    });
    expect(JSON.stringify(example.metadata)).toBe(
      '{"type":"b","kept":1,"url":"c","expected_by":"d","__proto__":"e"}',
    );
  });

  it('reads the same with CRLF and a BOM', async () => {
    const text = '- id: 7\n  sql: |\n    SELECT 1\n    FROM t\n  expected_rows:\n    - [a, 1.5]\n';
    expect(await load(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(await load(text));
  });

  it.each(['10700', '10700.00', '10_700', '+10700', '1.07e4', '1.07E+4', '107e2', '10700.'])(
    'reads %s as a number',
    async (written) => {
      const [scalar, breakdown] = await load(
        `- {sql: a, expected: ${written}}\n- {sql: a, expected_rows: [[k, ${written}]]}`,
      );
      expect([scalar.expected, breakdown.expected_rows?.[0][1]].map(String)).toEqual(['10700', '10700']);
    },
  );

  it('keeps every digit, and keeps a quoted number as a key', async () => {
    const [example] = await load(
      `- {sql: a, expected_rows: [['1e3', "007", No, true, 9007199254740993.10, ~]]}`,
    );
    expect(JSON.stringify(example.expected_rows)).toBe('[["1e3","007","No",true,"9007199254740993.1",null]]');
  });

  it.each([
    ['expected: true', 3, 'expected', 'Expected a number'],
    ['expected: "5"', 3, 'expected', 'Remove the quotes'],
    ['expected: .nan', 3, 'expected', 'Expected a number'],
    ['expected: 10,700', 3, 'expected', 'no unit or comma'],
    ['expected: 010', 3, 'expected', 'ambiguous'],
    ['expcted: 5', 3, 'expcted', 'Did you mean "expected"'],
    ['expected-rows: [[a]]', 3, 'expected-rows', 'Did you mean "expected_rows"'],
    ['expected: 1\nexpected_rows: [[a]]', 4, 'expected_rows', 'never both'],
    ['expected: 1\nordered: true', 4, 'ordered', 'has an order'],
    ['expected: 1\nrel_tol: -1', 4, 'rel_tol', 'out of range'],
    ['abs_tol: 0', 3, 'abs_tol', 'needs an answer'],
    ['time_scoped: true', 3, 'time_scoped', 'needs an answer'],
    ['expects_metrics: [" "]', 3, 'expects_metrics[0]', 'blank'],
    ['expected_rows: []', 3, 'expected_rows', 'expected: 0'],
    ['expected_rows: [[]]', 3, 'expected_rows[0]', 'empty'],
    ['expected_rows: [a, 1]', 3, 'expected_rows[0]', 'Expected a list'],
    ['expected_rows:\n- [a, 1]\n- [b, 7,200.00]', 5, 'expected_rows[1]', 'no comma inside a number'],
    ['expected_rows:\n- [a, 1]\n- [2, 1]', 5, 'expected_rows[1]', 'a key in one row'],
    ['expected_rows:\n- [a, 1]\n- [" a", 2]', 5, 'expected_rows[1]', 'twice'],
    ['expected_rows: [[2025, 1]]', 3, 'expected_rows[0]', 'no key'],
    ['expected_rows: [[a, .inf]]', 3, 'expected_rows[0][1]', 'Expected a number'],
    ['expected_rows: [[007, 1]]', 3, 'expected_rows[0][0]', 'a value or a key'],
    ['expected_rows: [[a, $5.00]]', 3, 'expected_rows[0][1]', 'a value or a key'],
  ])('refuses %j with its file, line and key', async (lines, line, key, cause) => {
    const path = fileWith(row(lines));
    const { message } = await loadExamples(path).catch((error) => error);
    expect(message).toContain(`${path}:${line}: [1].${key}: `);
    expect(message).toContain(cause);
  });

  it('reports every bad row at once', async () => {
    await expect(load('- id: a\n- sql: x\n- just text\n')).rejects.toThrow(
      /:1: \[0\]\.sql: .*\n.*:3: \[2\]: /,
    );
    await expect(load('examples: []')).rejects.toThrow('Expected a list of examples');
  });

  it('checks rows built in code in the same way', () => {
    expect(() => parseExamples([{ sql: 'a', expected: Number.NaN }])).toThrow('[0].expected');
    expect(() => parseExamples([{ sql: 'a', expected: '5' }])).toThrow('text, not a number');
    expect(String(parseExamples([{ sql: 'a', expected: 2n ** 64n }])[0].expected)).toBe(
      '18446744073709551616',
    );
  });
});

it("keeps every digit of an example's attributes", async () => {
  const text =
    '- { sql: SELECT 1, roles: [a], attributes: { ids: [9007199254740993, 1], region: north, none: null } }';
  const [{ roles, attributes }] = await loadExamples(fileWith(text));
  expect([roles, attributes]).toEqual([
    ['a'],
    { ids: ['9007199254740993', '1'], region: ['north'], none: [] },
  ]);
  expect(() => parseExamples([{ sql: 'SELECT 1', attributes: { ids: [true] } }])).toThrow('attributes.ids');
});
