import fc from 'fast-check';
import { expect, it } from 'vitest';
import { FuzzyIndex } from '../../src/common/fuzzy/fuzzy-index.js';
import { type Edge, MetricGraph } from '../../src/semantic/graph/metric-graph.js';
import type { Metric } from '../../src/semantic/model.js';

const SEEDED = { seed: 20260515, numRuns: 500 };

it('walks as a plain reference does, through cycles, shared drivers and parallel edges', () => {
  const name = fc.constantFrom(...'abcdefg');
  const impact = fc.record({ from: name, to: name, direction: fc.constantFrom('positive', 'negative') });
  const identity = fc.record({
    name,
    operator: fc.constantFrom('sum', 'product'),
    operands: fc.array(name, { minLength: 2, maxLength: 3 }),
  });
  const options = fc.record({
    direction: fc.constantFrom('upstream', 'downstream'),
    kinds: fc.constantFrom('all', 'identity', 'influence'),
    maxDepth: fc.integer({ min: 1, max: 6 }),
    keep: fc.integer({ min: 1, max: 40 }),
  });
  const property = fc.property(
    fc.array(identity, { maxLength: 5 }),
    fc.array(impact, { maxLength: 25, size: 'max' }),
    name,
    options,
    (identities, given, start, walk) => {
      const unset = { convention: null, convention_operand: null };
      const impacts = given.map((each) => ({
        ...each,
        confidence: 'verified',
        evidence: '',
        description: '',
        last_reviewed: null,
      }));
      const metrics = identities.map(
        ({ name, ...rest }) => ({ name, decompositions: [{ ...rest, ...unset }] }) as unknown as Metric,
      );
      const edges = [
        ...identities.flatMap(({ name, operator, operands }) =>
          operands.map((from): Edge => ({ kind: 'identity', from, to: name, operator, ...unset })),
        ),
        ...impacts.map((each): Edge => ({ kind: 'influence', ...each })),
      ].filter(
        (edge, index, all) =>
          all.findIndex((other) => JSON.stringify(other) === JSON.stringify(edge)) === index,
      );

      const [near, far] =
        walk.direction === 'upstream' ? (['to', 'from'] as const) : (['from', 'to'] as const);
      const steps = [];
      const queue = [{ metric: start as string, depth: 0 }];
      for (const { metric, depth } of queue)
        for (const edge of edges) {
          if (
            depth >= walk.maxDepth ||
            edge[near] !== metric ||
            (walk.kinds !== 'all' && edge.kind !== walk.kinds)
          )
            continue;
          steps.push({ depth: depth + 1, edge });
          if (!queue.some((each) => each.metric === edge[far]))
            queue.push({ metric: edge[far], depth: depth + 1 });
        }
      expect(new MetricGraph(metrics, impacts).walk(start, walk)).toEqual({
        steps: steps.slice(0, walk.keep),
        total: steps.length,
        identities: steps.filter(({ edge }) => edge.kind === 'identity').length,
        atDepthOne: steps.filter(({ depth }) => depth === 1).length,
      });
    },
  );
  fc.assert(property, SEEDED);
}, 60_000);

function plainScore(query: string, text: string) {
  const [ours = [], theirs = []] = [query, text].map((each) =>
    [...new Set(each.split(' ').filter(Boolean))].sort(),
  );
  if (ours.length === 0 || theirs.length === 0) return 0;
  const shared = ours.filter((token) => theirs.includes(token));
  const [i = '', a = '', b = ''] = [[], ours, theirs].map((side) =>
    [...shared, ...side.filter((token) => !shared.includes(token))].join(' '),
  );
  const ratio = (x: string, y: string) => {
    let row = Array<number>(y.length + 1).fill(0);
    for (const char of x) {
      const next = [0];
      for (let j = 0; j < y.length; j++)
        next.push(char === y[j] ? (row[j] ?? 0) + 1 : Math.max(row[j + 1] ?? 0, next[j] ?? 0));
      row = next;
    }
    return (200 * (row.at(-1) ?? 0)) / (x.length + y.length);
  };
  return Math.max(ratio(i, a), ratio(i, b), ratio(a, b));
}

it('ranks fuzzy matches as a plain token set ratio does', () => {
  const word = fc.string({ unit: fc.constantFrom(...'abcя'), minLength: 1, maxLength: 7 });
  const text = fc.array(word, { maxLength: 20, size: 'max' }).map((words) => words.join(' '));
  const property = fc.property(text, fc.array(text), (query, texts) => {
    const scored = texts
      .map((item) => ({ item, score: plainScore(query, item) }))
      .filter(({ score }) => score >= 50);
    expect(new FuzzyIndex(texts, (each) => each).search(query, 3)).toEqual(
      scored.sort((a, b) => b.score - a.score).slice(0, 3),
    );
  });
  fc.assert(property, SEEDED);
}, 60_000);
