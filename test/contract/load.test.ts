import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { SetupError } from '../../src/common/setup-error.js';
import { loadContract, parseContract } from '../../src/contract/load.js';
import { loadSemanticModel } from '../../src/contract/semantic-model.js';
import { contractWarnings } from '../../src/contract/warnings.js';
import { describeWith, sharedData, sharedPath } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { faultsOf } from './faults.js';

const withSemantic = (keys: string) => parseContract(`name: shop\nsemantic: {${keys}}`);
const withRule = (keys: string) =>
  withSemantic(`rules: [{name: r, description: d, enforcement: block, ${keys}}]`);
const withValues = (map: string) =>
  withRule(`query_check: {required_filter_values: {column: c, values_by_principal: ${map}}}`).semantic
    .rules[0]?.query_check?.required_filter_values?.values_by_principal ?? {};

describe('loading', () => {
  it('fills every default, from text or from an object', () => {
    const expected = {
      file: null,
      name: 'shop',
      version: '1.0',
      resources: null,
      temporal: null,
      success_criteria: [],
      writes: [],
      semantic: {
        source: null,
        allowed_tables: [],
        forbidden_operations: [],
        allowed_functions: [],
        rules: [],
        domains: [],
      },
    };
    expect(withSemantic('')).toEqual(expected);
    expect(parseContract({ name: 'shop', semantic: {}, resources: undefined })).toEqual(expected);
  });

  it('reports every fault at once, each with its line and remedy', () => {
    const text = `name: shop
semantic:
  allowed_tables:
    - tables: [orders]
  rules:
    - name: hide
      descripton: Hide it.
      enforcement: blok
      table: orders
      query_check:
        blocked_colums: [ssn]
resources:
  max_retries: many
`;
    const load = () => parseContract(text, { file: 'contract.yml' });
    expect(faultsOf(load).map(({ line, remedy }) => [line, remedy])).toEqual([
      [4, 'Add "schema:".'],
      [7, 'Did you mean "description"?'],
      [8, 'Did you mean "block"?'],
      [9, 'Write it as schema.table, or "*" for every table.'],
      [11, 'Did you mean "blocked_columns"?'],
      [13, expect.stringMatching(/^Write digits/)],
    ]);
    expect(load).toThrow(SetupError);
    expect(load).toThrow(
      'contract.yml:11: semantic.rules[0].query_check.blocked_colums: Unknown key "blocked_colums".',
    );
  });

  it('takes names as they are written, and keys and choices in any case', () => {
    const contract = parseContract(`Name: no\nversion: 1.10\nx-team: {any: thing}\nSEMANTIC:
  allowed_tables: [{schema: on, tables: [No, y, 2024, 007], preferred: Yes, x-note: 1}]
  rules: [{name: r, description: d, enforcement: BLOCK, query_check: {max_joins: "3"}}]
  domains: [{name: d, summary: s, description: d, last_reviewed: 15 May 2026}]`);
    expect(contract).toMatchObject({
      name: 'no',
      version: '1.10',
      semantic: {
        allowed_tables: [{ schema: 'on', tables: ['No', 'y', '2024', '007'], preferred: true }],
        rules: [{ enforcement: 'block', query_check: { max_joins: 3 } }],
        domains: [{ last_reviewed: '2026-05-15' }],
      },
    });
  });

  it('keeps listed values exact, and any principal safe as a key', () => {
    const values = withValues('{__proto__: [9007199254740993, 101.0, NO, "007", 12345678901234567.89]}');
    expect(Object.entries(values).map(([who, listed]) => [who, listed.map(String)])).toEqual([
      ['__proto__', ['9007199254740993', '101', 'NO', '007', '12345678901234567.89']],
    ]);
    expect(values.constructor).toBeUndefined();
  });

  it.each<[() => unknown, RegExp]>([
    [() => parseContract(''), /is empty/],
    [() => parseContract('[a]'), /Expected a map/],
    [() => parseContract('name: a'), /"semantic" is missing/],
    [() => parseContract('name: a\nsemantic:\n  allowed_tables:\n'), /Nothing is listed/],
    [() => parseContract('name: a\nNAME: b\nsemantic: {}'), /given twice/],
    [() => parseContract('name: a\nsemantic: {}\nsuccess_criteria: [{name: a, weight: 2}]'), /out of range/],
    [() => withSemantic('source: {type: yaml}'), /source is not given/],
    [() => withSemantic('source: {type: looker, path: a}'), /not one of/],
    [
      () => withSemantic('allowed_tables: [{schema: s, allowed_principals: [], blocked_principals: []}]'),
      /cannot both/,
    ],
    [
      () => withSemantic('domains: [{name: d, summary: s, description: d, last_reviewed: 03/04/2026}]'),
      /ambiguous/,
    ],
    [() => withRule('query_check: {}, result_check: {}'), /cannot both/],
    [
      () =>
        withRule(
          'query_check: {required_filter: a, required_filter_values: {column: a, values_by_principal: {}}}',
        ),
      /cannot both/,
    ],
    [() => withRule('query_check: {blocked_columns: "ssn, email"}'), /Expected a list/],
    [() => withRule('query_check: {max_joins: 1.5}'), /whole number/],
    [() => withRule('query_check: {max_joins: 010}'), /ambiguous/],
    [() => withRule('result_check: {min_value: 2, max_value: 1}'), /nothing can pass/],
    [() => withValues('{a: []}'), /list is empty/],
    [() => withValues('{a: [0101]}'), /ambiguous/],
    [() => withValues('{a: [12:30]}'), /ambiguous/],
  ])('refuses case %# with one fault', (load, cause) => {
    expect(faultsOf(load).map(({ message }) => message)).toEqual([expect.stringMatching(cause)]);
  });
});

describe('the semantic source', () => {
  it('is read only when asked for, from beside the contract', async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'contract.yml'), 'name: a\nsemantic: {source: {type: YAML, path: m.yml}}');
    const contract = await loadContract(join(folder, 'contract.yml'));
    await expect(loadSemanticModel(contract)).rejects.toThrow(/m\.yml: There is no such file/);
    writeFileSync(join(folder, 'm.yml'), 'metrics: [{name: revenue}]');
    expect((await loadSemanticModel(contract)).model.metrics).toMatchObject([{ name: 'revenue' }]);
  });

  it("has the contract's own lines in its faults when it is inline", async () => {
    const text =
      'name: a\nsemantic:\n  source:\n    type: dbt\n    inline:\n      metrics:\n        - description: x\n';
    await expect(loadSemanticModel(parseContract(text, { file: 'c.yml' }))).rejects.toThrow(
      /^c\.yml:7: .*"name" is missing/,
    );
  });
});

it('warns of what loads but has no effect', async () => {
  const contract = parseContract(`name: a
semantic:
  source:
    type: yaml
    inline: {metrics: [{name: m, domains: [sale]}], metric_impacts: [{from: m, to: ghost}]}
  allowed_tables: [{schema: s, tables: [Orders]}, {schema: w, tables: ["*"], blocked_principals: ["eve "]}]
  forbidden_operations: [drop, JOIN]
  domains: [{name: sales, summary: s, description: d, tables: [s.orders, w.any, s.secret]}]
  rules:
    - {name: slip, description: d, enforcement: block, table: s.order, query_check: {}}
    - {name: bound, description: d, enforcement: block, result_check: {min_value: 0}}
writes:
  - {name: del, table: s.orders, operation: delete, key: [id], standing_orders: [{id: o, version: 1}]}
  - {name: add, table: s.orders, operation: create, fields: {n: {}}, standing_orders: [{id: o, version: 1, when: {n: {max: 5}}}]}`);
  expect(contractWarnings(contract, (await loadSemanticModel(contract)).model)).toEqual(
    [
      's.secret',
      '"JOIN"',
      's.order,',
      'empty query_check',
      'no "column"',
      'never fire',
      'a range needs a source',
      '"eve "',
      'Did you mean "sales"',
      '"ghost"',
    ].map((part) => expect.stringContaining(part)),
  );
  expect(contractWarnings(withSemantic('source: {type: dbt, path: a, expected_extras: []}'), null)).toEqual([
    'allowed_tables is empty, so no table is readable.',
    'expected_extras has no effect on a dbt source.',
  ]);
});

describeWith([sharedData('samples', 'data-contracts')], "ADC's samples", () => {
  it.each([
    ['revenue_agent/contract.yml', 'revenue-analysis'],
    ['growth_agent/contract.yml', 'growth-analytics'],
    ['sources/roundtrip_contract.yml', 'revenue-analysis-roundtrip'],
  ])('%s loads unchanged, with no warning', async (path, name) => {
    const contract = await loadContract(sharedPath('samples', 'data-contracts', path));
    expect(contract.name).toBe(name);
    expect(contractWarnings(contract, (await loadSemanticModel(contract)).model)).toEqual([]);
  });
});
