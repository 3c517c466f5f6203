import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type JoinEdge, JoinGraph, type JoinPath } from '../../src/semantic/graph/join-graph.js';

/** `a>b` is many to one, `a=b` one to one and `a*b` many to many. `!` prefers it, and `:x` labels it. */
function graphOf(written: string) {
  const edges = written.split(/\s+/).map((text): JoinEdge => {
    const [, from = '', kind, to = '', label, preferred] =
      /^(\w+)([>=*])(\w+)(?::([\w.]+))?(!)?$/.exec(text) ?? [];
    const many = { fromMany: kind !== '=', toMany: kind === '*' };
    return { from, to, ...many, preferred: preferred === '!', ...(label && { label }) };
  });
  return new JoinGraph(edges);
}

const spelt = (paths: readonly JoinPath<JoinEdge>[]) => paths.map(({ nodes }) => nodes.join(' '));

const SHOP = `payment>customer payment>staff payment>rental rental>customer rental>staff rental>inventory
  inventory>film inventory>store customer>store staff>store film_category>film film_category>category`;

describe('the best path', () => {
  it.each([
    ['customer', 'film', 'customer rental inventory film', true],
    ['rental', 'category', 'rental inventory film film_category category', true],
    ['category', 'rental', 'category film_category film inventory rental', true],
    ['payment', 'film', 'payment rental inventory film', false],
    ['customer', 'store', 'customer store', false],
    ['film', 'film', 'film', false],
  ])('from %s to %s goes through the tables that link them', (from, to, nodes, repeatsRows) => {
    expect(graphOf(SHOP).ways(from, to)[0]).toMatchObject({
      nodes: nodes.split(' '),
      repeatsRows,
      sharesParent: false,
    });
  });

  it('does not go by a tenant that every table has', () => {
    const tables = 'payment customer staff rental inventory film category film_category store'.split(' ');
    const graph = graphOf(`${tables.map((table) => `${table}>tenant`).join(' ')} ${SHOP}`);
    expect(spelt(graph.choose('rental', 'category'))).toEqual([
      'rental inventory film film_category category',
    ]);
    expect(graph.ways('customer', 'category')[0]?.nodes).not.toContain('tenant');
  });

  it('joins two children of one parent only if nothing links them, and says so', () => {
    const siblings = 'artist>area label>area';
    expect(graphOf(siblings).ways('artist', 'label')).toMatchObject([{ sharesParent: true }]);
    const linked = graphOf(
      `${siblings} credit_name>artist credit_name>credit release>credit release_label>release release_label>label`,
    );
    expect(spelt(linked.ways('artist', 'label'))).toEqual([
      'artist credit_name credit release release_label label',
    ]);
  });

  it('has any length, and is missing where no join leads', () => {
    const chain = graphOf(
      `${Array.from({ length: 300 }, (_, at) => `t${at}>t${at + 1}`).join(' ')} x>y t0>t0`,
    );
    expect(chain.choose('t0', 't300')[0]?.steps).toHaveLength(300);
    expect(chain.choose('t0', 'x')).toEqual([]);
  });

  it('is a direct join before a long way round to a parent', () => {
    expect(spelt(graphOf('b>a a>c c>d d>b').ways('a', 'b'))).toEqual(['a b', 'a c d b']);
  });
});

describe('choosing a path', () => {
  it('leaves every rival until told, with the plain ones named first', () => {
    expect(graphOf(SHOP).choose('payment', 'store')).toHaveLength(5);
    expect(spelt(graphOf(SHOP).ways('payment', 'store')).slice(0, 3)).toEqual([
      'payment customer store',
      'payment staff store',
      'payment rental inventory store',
    ]);
  });

  it.each([
    ['store', ['staff'], 'payment staff store'],
    ['store', ['Inventory'], 'payment rental inventory store'],
    ['store', ['rental', 'staff'], 'payment rental staff store'],
    ['customer', ['customer'], 'payment customer'],
    ['customer', ['rental'], 'payment rental customer'],
    ['category', ['staff', 'store'], 'payment rental inventory film film_category category'],
  ])('to %s follows via %j', (to, via, nodes) => {
    expect(spelt(graphOf(SHOP).choose('payment', to, via))).toEqual([nodes]);
  });

  it('follows preferred joins, unless via says otherwise or every path has them', () => {
    const graph = graphOf(SHOP.replace('staff>store', 'staff>store!'));
    expect(spelt(graph.choose('payment', 'store'))).toEqual(['payment staff store']);
    expect(spelt(graph.choose('payment', 'store', ['customer']))).toEqual(['payment customer store']);
    expect(graphOf('a>b a>c c>b b>d!').choose('a', 'd')).toHaveLength(2);
  });

  it("does not count the way round through a store's other customers", () => {
    const graph = graphOf('payment>customer payment>staff customer>store staff>store tag>customer');
    expect(spelt(graph.choose('payment', 'tag'))).toEqual(['payment customer tag']);
  });

  it('tells two joins of one pair apart by label', () => {
    const graph = graphOf('film>language:spoken film>language:original');
    expect(graph.choose('film', 'language').map((path) => graph.viaFor(path))).toEqual([
      ['spoken'],
      ['original'],
    ]);
  });

  it('takes a path to many over one to one if via spells it out', () => {
    const graph = graphOf('post>tag post_tag>post post_tag>tag');
    expect(spelt(graph.choose('post', 'tag'))).toEqual(['post tag']);
    expect(spelt(graph.choose('post', 'tag', ['post_tag']))).toEqual(['post post_tag tag']);
  });

  it('stops at a few of a billion paths, chooses none of them, and still follows via', () => {
    const rungs = Array.from({ length: 30 }, (_, at) => at);
    const graph = graphOf(
      rungs.map((at) => `t${at}>l${at} t${at}>r${at} l${at}>t${at + 1} r${at}>t${at + 1}`).join(' '),
    );
    expect(graph.choose('t0', 't30')).toHaveLength(64);
    expect(
      graph.choose(
        't0',
        't30',
        rungs.flatMap((at) => [`t${at}`, `r${at}`]),
      ),
    ).toHaveLength(1);
  });
});

it('finds a path wherever one exists, and every path to one row, in random schemas', () => {
  const node = fc.integer({ min: 0, max: 5 }).map((at) => `t${at}`);
  const edges = fc.array(fc.tuple(node, fc.constantFrom('>', '>', '>', '=', '*'), node), {
    minLength: 1,
    maxLength: 8,
  });
  const holds = (joins: [string, string, string][]) => {
    const toOne = joins.flatMap(([a, kind, b]) => [
      ...(kind === '*' ? [] : [[a, b]]),
      ...(kind === '=' ? [[b, a]] : []),
    ]);
    const count = (seen: string[]): number =>
      seen.at(-1) === 't1'
        ? 1
        : toOne
            .filter(([a, b = '']) => a === seen.at(-1) && !seen.includes(b))
            .reduce((sum, [, b = '']) => sum + count([...seen, b]), 0);
    const graph = graphOf(joins.map((join, at) => `${join.join('')}:j${at}`).join(' '));
    const paths = graph.choose('t0', 't1');
    const reached = new Set(['t0']);
    for (const node of reached)
      for (const [a, , b] of joins) if (a === node || b === node) reached.add(a).add(b);
    expect(paths.length > 0).toBe(reached.has('t1'));
    expect(paths.filter(({ repeatsRows }) => !repeatsRows)).toHaveLength(count(['t0']));
    for (const path of paths) expect(graph.choose('t0', 't1', graph.viaFor(path))).toEqual([path]);
  };
  fc.assert(fc.property(edges, holds), { seed: 15, numRuns: 1000 });
});
