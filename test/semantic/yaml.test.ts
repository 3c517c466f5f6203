import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseYaml } from '../../src/common/yaml/index.js';
import { loadSemanticSource } from '../../src/semantic/load.js';
import { snapshotOf } from '../../src/semantic/snapshot.js';
import { findStale } from '../../src/semantic/staleness.js';
import { folderWith, importFiles, inspect } from './helpers.js';

const load = (text: string, expected_extras?: string[]) =>
  loadSemanticSource({ type: 'yaml', inline: parseYaml(text, 'model.yml'), expected_extras });
const decomposed = (decomposition: string) =>
  `metrics:\n- name: a\n- name: b\n- name: c\n  decompositions: [{${decomposition}}]`;

describe('the yaml format', () => {
  it.each([
    [decomposed('operator: mean, operands: [a, b]'), /model.yml:5.*not one of sum/],
    [decomposed('operator: sum, operands: [a]'), /at least two/],
    [decomposed('operator: ratio, operands: [a, b, a]'), /exactly two/],
    [decomposed('operator: sum, operands: [a, zz]'), /"zz" is not a metric/],
    [decomposed('operator: sum, operands: [a, c]'), /its own operand/],
    [decomposed('operator: sum, operands: [a, b], convention: explicit'), /no interaction/],
    [decomposed('operator: ratio, operands: [a, b], convention: shapley'), /not one of explicit/],
    [decomposed('operator: ratio, operands: [a, b], convention: fold_into'), /among the operands/],
    [decomposed('operator: ratio, operands: [a, b], convention_operand: a'), /only with fold_into/],
    [
      `${decomposed('operator: sum, operands: [a, d]')}\n- {name: d, decompositions: [{operator: sum, operands: [a, c]}]}`,
      /cycle/,
    ],
    ['decomposition_convention: {convention: fold_into}', /not one of explicit, split_evenly/],
    ['metrics: [{name: " "}]', /blank/],
    ['metrics: [{name: a, drill_by: [{dimension: d, column: t.c}]}]', /schema.table.column/],
    [
      'tables: [{schema: s, table: t}]\nmetrics: [{name: a, drill_by: [{dimension: d, column: s.t.c}]}]',
      /no column "c"/,
    ],
    ['metrics: [{name: a, last_reviewed: 03/04/2026}]', /ambiguous/],
    ['metrics: [{name: a, last_reviewed: 2026-02-30}]', /not a real date/],
    ['relationships: [{from: [s.a.x, s.a.y], to: s.b.x}]', /different numbers/],
    ['relationships: [{from: [s.a.x, s.c.y], to: [s.b.x, s.b.y]}]', /one table/],
  ])('refuses %s', async (text, cause) => {
    await expect(load(text)).rejects.toThrow(cause);
  });

  it('applies the default convention to products and ratios alone, and freezes only what is set', async () => {
    const text = `${decomposed('operator: ratio, operands: [a, b]}, {operator: sum, operands: [a, b]')}\ndecomposition_convention: {convention: split_evenly}`;
    const snapshot = JSON.parse(JSON.stringify(snapshotOf((await load(text)).model)));
    expect(Object.keys(snapshot)).toEqual(['tables', 'metrics', 'relationships', 'metric_impacts']);
    expect(Object.keys(snapshot.metrics[0])).toHaveLength(11);
    expect(snapshot.metrics[2].decompositions).toEqual([
      { operator: 'ratio', operands: ['a', 'b'], convention: 'split_evenly' },
      { operator: 'sum', operands: ['a', 'b'] },
    ]);
  });

  it('warns of extras and unknown keys, and fails on them once extras are declared', async () => {
    const text = 'hints: {on: 2026-01-02}\nmetrics: [{name: a, teir: x}]';
    const { model, warnings } = await load(text);
    expect(model.extras).toEqual({ hints: { on: '2026-01-02' } });
    expect(warnings).toEqual(
      [expect.stringContaining('Did you mean "tier"'), expect.stringContaining('"hints"')].reverse(),
    );
    await expect(load(text, ['hints'])).rejects.toThrow(/teir/);
    await expect(load('hints: 1', [])).rejects.toThrow(/hints/);
    expect((await load('hints: 1', ['hints'])).warnings).toEqual([]);
  });

  it('warns of curly quotes in SQL, but not inside its strings', async () => {
    const { warnings } = await load(
      `metrics: [{name: a, filters: [x = ‘y’]}, {name: b, filters: ["x = 'it’s'"]}]`,
    );
    expect(warnings).toEqual([expect.stringContaining('"a" has curly quotes')]);
  });

  it('checks a chain of 20,000 decompositions', async () => {
    const metrics = Array.from({ length: 20_000 }, (_, i) => ({
      name: `m${i}`,
      decompositions: i < 19_998 ? [{ operator: 'sum', operands: [`m${i + 1}`, `m${i + 2}`] }] : [],
    }));
    expect((await importFiles('yaml', { 'm.json': { metrics } })).metrics).toHaveLength(20_000);
  }, 60_000);

  it('merges a folder, where one bad file loses only itself', async () => {
    const merged = await importFiles('yaml', {
      'a.yml': 'metrics: [{name: a}, {name: b}]',
      'b.yml': 'metrics: [',
      'more/c.YAML': 'metrics: [{name: c, decompositions: [{operator: sum, operands: [a, b]}]}]',
    });
    expect(merged.identity('c')).toEqual(['sum', 'a', 'b']);
    expect(merged.warnings).toEqual([expect.stringContaining('b.yml')]);
  });

  const CLEAN = `metrics:
  - name: café
    description: |
      Chiffre d'affaires
      réel
    indicator_kind: lagging
    last_reviewed: 2026-05-15
relationships:
  - from: [s.a.x, s.a.y]
    to: [s.b.x, s.b.y]
    type: one_to_many
    preferred: true
`;
  it.each([
    ['CRLF and a BOM', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    ['capitals', CLEAN.replace(/metrics|name|lagging|one_to_many|true/g, (word) => word.toUpperCase())],
    ['hyphens', CLEAN.replace('one_to_many', 'One-to-Many')],
    ...[
      '15/05/2026',
      '5/15/2026',
      'May 15, 2026',
      '15 May 2026',
      '2026/5/15',
      '2026-05-15T23:30:00-08:00',
    ].map((date) => [date, CLEAN.replace('2026-05-15', date)]),
  ])('reads the same with %s', async (_form, text = '') => {
    const { model } = await loadSemanticSource({
      type: 'yaml',
      path: join(folderWith({ 'm.yml': text }), 'm.yml'),
    });
    expect(model).toEqual((await load(CLEAN)).model);
    expect(inspect({ model, warnings: [] }).metric('café').last_reviewed).toBe('2026-05-15');
  });

  it('finds what was never reviewed, or more than 90 days ago', async () => {
    const { model } = await load(`
metrics: [{name: fresh, last_reviewed: 2026-01-01}, {name: old, last_reviewed: 2025-12-31, business_owner: ann}]
metric_impacts: [{from: old, to: fresh}]`);
    const domain = { name: 'sales', last_reviewed: null, business_owner: null, operational_owner: null };
    expect(findStale([domain], model, new Date('2026-04-01T23:59:00Z'))).toMatchObject([
      { kind: 'domain', name: 'sales', age_days: null },
      { kind: 'metric', name: 'old', age_days: 91, threshold_days: 90, context: { business_owner: 'ann' } },
      {
        kind: 'metric_impact',
        name: 'old -> fresh',
        context: { from_metric: 'old', confidence: 'hypothesized' },
      },
    ]);
  });
});
