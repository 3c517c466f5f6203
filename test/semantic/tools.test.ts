import { describe, expect, it } from 'vitest';
import { Policy } from '../../src/policy/policy.js';
import { systemPrompt } from '../../src/tools/prompt/system-prompt.js';
import { callerNamed } from '../support/caller.js';
import { agentFor, folderWith } from './helpers.js';

const times = <T>(length: number, make: (index: number) => T) =>
  Array.from({ length }, (_, index) => make(index));
const domain = (name: string, tables: string[] = []) => ({
  name,
  summary: `About ${name}`,
  description: 'Text',
  tables,
});

const MODEL = {
  metrics: [
    {
      name: 'revenue',
      description: 'Total revenue',
      sql_expression: 'SUM(amount)',
      source_model: 's.a',
      domains: 'sales',
      tier: 'north_star',
      last_reviewed: '2025-12-31',
      decompositions: [{ operator: 'product', operands: ['buyers', 'spend'], convention: 'explicit' }],
    },
    { name: 'buyers', source_model: 's.a', indicator_kind: 'leading', last_reviewed: '2026-01-01' },
    { name: 'spend', source_model: 'S.A' },
  ],
  metric_impacts: [
    { from: 'buyers', to: 'revenue', confidence: 'verified', evidence: 'A test' },
    { from: 'revenue', to: 'spend' },
  ],
  relationships: [
    { from: 's.a.b_id', to: 's.b.id' },
    { from: 's.a.other_b_id', to: 's.b.id', preferred: true },
    { from: ['s.c.x', 's.c.y'], to: ['s.b.x', 's.b.y'] },
    { from: 's.c.d_id', to: 's.d.id' },
    { from: 's.d.e_id', to: 's.e.id' },
  ],
};
const agent = await agentFor(MODEL, { domains: [domain('sales', ['s.a'])] });

describe('the semantic tools', () => {
  it('are offered only with something to offer', async () => {
    expect(agent.names).toEqual([
      'list_metrics',
      'lookup_metric',
      'lookup_domain',
      'lookup_relationships',
      'trace_metric_impacts',
    ]);
    expect((await agentFor({ relationships: MODEL.relationships })).names).toEqual(['lookup_relationships']);
    expect((await agentFor({ metrics: [{ name: 'a' }] })).names).toEqual(['list_metrics', 'lookup_metric']);
  });

  it('list metrics by filters that combine', async () => {
    expect(await agent.json('list_metrics', { domain: 'sales', tier: 'north_star' })).toEqual({
      metrics: [
        {
          name: 'revenue',
          description: 'Total revenue',
          source_model: 's.a',
          tier: ['north_star'],
          stale: true,
        },
      ],
    });
    expect(await agent.json('list_metrics', { domain: 'sales', indicator_kind: 'leading' })).toEqual({
      metrics: [],
    });
    expect(await agent.call('list_metrics', { domain: 'x' })).toEqual({
      text: "Domain 'x' not found. Available domains: sales.",
      miss: true,
    });
  });

  it('look up a metric, and say when the name missed', async () => {
    expect(await agent.json('lookup_metric', { metric_name: 'revenue' })).toEqual({
      ...MODEL.metrics[0],
      domains: ['sales'],
      tier: ['north_star'],
      filters: [],
      stale: true,
      impacts: ['positive impact on spend (hypothesized)'],
      impacted_by: ['positive impact from buyers (verified): A test'],
    });
    expect(await agent.json('lookup_metric', { metric_name: 'buyers' })).toMatchObject({ stale: false });
    expect(await agent.call('lookup_metric', { metric_name: 'Total revenu' })).toMatchObject({
      miss: true,
      data: { exact_match: false, candidates: [{ name: 'revenue' }] },
    });
    expect(await agent.call('lookup_metric', { metric_name: '__proto__' })).toEqual({
      text: "Metric '__proto__' not found.",
      miss: true,
    });
  });

  it('look up a domain', async () => {
    expect(await agent.json('lookup_domain', { name: 'sales' })).toEqual({
      ...domain('sales', ['s.a']),
      metrics: [{ name: 'revenue', description: 'Total revenue' }],
    });
    expect((await agent.json('lookup_domain', { name: 'Sale' })).candidates).toEqual([
      { name: 'sales', summary: 'About sales', metric_count: 1 },
    ]);
  });

  it('find joins, preferred first, and paths of any length', async () => {
    const { join_path, hops } = await agent.json('lookup_relationships', { table: 'A', target_table: 's.d' });
    expect(hops).toBe(3);
    expect(join_path.map(({ from }: { from: unknown }) => from)).toEqual([
      's.a.other_b_id',
      ['s.c.x', 's.c.y'],
      's.c.d_id',
    ]);
    expect((await agent.json('lookup_relationships', { table: 's.b' })).relationships).toMatchObject([
      { preferred: true },
      {},
      {},
    ]);
    expect((await agent.json('lookup_relationships', { table: 's.a', target_table: 's.a' })).hops).toBe(0);
    expect((await agent.json('lookup_relationships', { table: 's.a', target_table: 's.e' })).hops).toBe(4);
    expect(await agent.call('lookup_relationships', { table: 's.a', target_table: 's.f' })).toEqual({
      text: expect.stringContaining('No join path'),
    });
  });
});

describe('trace_metric_impacts', () => {
  const trace = (input: object, on = agent) =>
    on.json('trace_metric_impacts', { metric_name: 'revenue', ...input });

  it('gives identities first, and clamps the depth', async () => {
    expect((await trace({ max_depth: -3 })).edges).toEqual([
      {
        depth: 1,
        from: 'buyers',
        to: 'revenue',
        kind: 'identity',
        operator: 'product',
        convention: 'explicit',
      },
      {
        depth: 1,
        from: 'spend',
        to: 'revenue',
        kind: 'identity',
        operator: 'product',
        convention: 'explicit',
      },
      {
        depth: 1,
        from: 'buyers',
        to: 'revenue',
        kind: 'influence',
        direction: 'positive',
        confidence: 'verified',
        evidence: 'A test',
      },
    ]);
    for (const [max_depth, used] of [
      [99, 10],
      ['3', 3],
      ['deep', 2],
      [null, 2],
    ])
      expect((await trace({ max_depth })).max_depth).toBe(used);
  });

  it('checks the direction, then the metric, then the kinds', async () => {
    const call = (input: object) =>
      agent.call('trace_metric_impacts', { metric_name: 'x', kinds: 'some', ...input });
    expect((await call({ direction: 'up' })).refusal?.kind).toBe('error');
    expect(await call({})).toEqual({ text: "Metric 'x' not found.", miss: true });
    expect((await call({ metric_name: 'revenue' })).refusal?.kind).toBe('error');
  });

  it('points to identities that lie the other way', async () => {
    expect((await trace({ metric_name: 'buyers' })).note).toMatch(
      /1 metric downstream\. Rerun with direction='downstream'/,
    );
    expect((await trace({ direction: 'downstream', max_depth: 1 })).note).toMatch(/2 metrics upstream\.$/);
    expect((await trace({ metric_name: 'buyers', kinds: 'influence' })).note).toBeUndefined();
  });

  it.each([
    [200, 'revenue', 'influence', undefined],
    [201, 'revenue', 'influence', /201 edges within depth 2; the nearest 200 .* No argument/],
    [201, 'revenue', 'all', /203 edges.*Narrow kinds.*dropped 2 identity edges/],
    [200, 'revenue', 'all', /202 edges.*Lower max_depth/],
    [
      199,
      'revenue',
      'all',
      /201 edges.*Lower max_depth.*dropped 1 identity edge: rerun with kinds='identity'/,
    ],
  ])(
    'cuts at 200 edges and says what to do: %i drivers, %s, %s',
    async (drivers, metric_name, kinds, note) => {
      const leaves = [{ name: 'x' }, { name: 'y' }];
      const built = { name: 'm0', decompositions: [{ operator: 'sum', operands: ['x', 'y'] }] };
      const metric_impacts = times(drivers, (i) => ({ from: `m${i}`, to: 'revenue' }));
      const reply = await trace(
        { metric_name, kinds, max_depth: 2 },
        await agentFor({ metrics: [{ name: 'revenue' }, built, ...leaves], metric_impacts }),
      );
      expect(reply.edges).toHaveLength(200);
      if (note) expect(reply.note).toMatch(note);
      else expect(reply.note).toBeUndefined();
    },
  );
});

describe('what a caller cannot read', () => {
  const model = {
    metrics: [
      {
        name: 'revenue',
        sql_expression: "SUM(amount) FILTER (WHERE kind = 'secret_column')",
        source_model: 's.a',
        domains: 'sales',
        decompositions: [{ operator: 'sum', operands: ['secret_1', 'other'] }],
        drill_by: [
          { dimension: 'secret_d', column: 's.secret_table.x' },
          { dimension: 'secret_e', column: 's.a.secret_column' },
        ],
      },
      { name: 'other', source_model: 's.b' },
      { name: 'secret_1', source_model: 's.secret_table', domains: ['sales', 'secret_domain'] },
      { name: 'secret_2', source_model: 's.a', sql_expression: 'SUM("Secret_Column")' },
      { name: 'secret_3', source_model: 's.b', filters: ['t.secret_column > 0'] },
      { name: 'secret_4', source_model: 's.a', sql_expression: 'SUM(secret_table.x)' },
      { name: 'secret_5', source_model: 's.a', filters: ['id IN (SELECT id FROM s.secret_table)'] },
      { name: 'secret_6', decompositions: [{ operator: 'sum', operands: ['secret_1', 'other'] }] },
      { name: 'secret_7', sql_expression: 'MAX(secret_column)' },
    ],
    metric_impacts: [
      { from: 'secret_1', to: 'revenue' },
      { from: 'other', to: 'revenue' },
    ],
    relationships: [
      { from: 's.a.x', to: 's.secret_table.x' },
      { from: 's.secret_table.y', to: 's.c.y' },
      { from: 's.a.secret_column', to: 's.b.id' },
      { from: 's.a.z', to: 's.b.id', required_filter: 'secret_column > 1' },
      { from: 's.a.b_id', to: 's.b.id' },
    ],
  };
  const rule = { description: 'Text', enforcement: 'block' };
  const semantic = {
    allowed_tables: [
      { schema: 's', tables: ['a', 'b', 'c'] },
      { schema: 's', tables: ['secret_table'], description: 'secret entry', allowed_principals: ['boss'] },
    ],
    domains: [domain('sales', ['s.a', 's.secret_table']), domain('secret_domain', ['s.secret_table'])],
    rules: [
      {
        ...rule,
        name: 'pay',
        table: 's.a',
        blocked_principals: ['boss'],
        query_check: { blocked_columns: ['secret_column'] },
      },
      { ...rule, name: 'secret_rule', table: 's.secret_table' },
      {
        ...rule,
        name: 'rows',
        query_check: {
          required_filter_values: {
            column: 'org',
            values_by_principal: { ann: ["o'1"], boss: ['secret_org'] },
          },
        },
      },
    ],
  };
  const write = { table: 's.a', operation: 'delete', key: ['id'] };
  const writes = [
    { ...write, name: 'secret_write', allowed_principals: ['boss'] },
    { ...write, name: 'drop_row' },
  ];

  async function everythingShownTo(principal: string) {
    const { call, prompt } = await agentFor(model, semantic, principal, { writes });
    const replies = await Promise.all([
      call('list_metrics', {}),
      call('list_metrics', { domain: 'x' }),
      call('lookup_metric', { metric_name: 'other' }),
      call('lookup_metric', { metric_name: 'revenue' }),
      call('lookup_metric', { metric_name: 'secre 1' }),
      call('lookup_domain', { name: 'sales' }),
      call('lookup_domain', { name: 'domain' }),
      call('lookup_relationships', { table: 's.a' }),
      call('lookup_relationships', { table: 's.a', target_table: 's.c' }),
      call('trace_metric_impacts', { metric_name: 'revenue' }),
    ]);
    return [prompt, ...replies.map(({ text }) => text)].join('\n').replaceAll("'secret_column'", '');
  }

  it('is in no reply and not in the prompt', async () => {
    const shown = await everythingShownTo('ann');
    expect(shown).not.toMatch(/secret/i);
    for (const part of ['metric_count="1"', 's.a.b_id', 'SUM(amount)', "org: 'o''1'", 'tool="drop_row"'])
      expect(shown).toContain(part);
  });

  it('is shown to a caller who can', async () => {
    const shown = await everythingShownTo('boss');
    for (const part of [...'1234567de', 'domain', 'rule', 'org', 'write'])
      expect(shown).toContain(`secret_${part}`);
  });

  it('is worked out once for callers who may read the same', async () => {
    const { layer, access } = await agentFor(model, semantic, 'ann');
    const viewOf = (principal: string) =>
      layer.viewFor(
        new Policy({ contract: layer.contract, catalog: null, dialect: 'duckdb' }).accessFor(
          callerNamed(principal),
        ),
      );
    expect(viewOf('bob')).toBe(layer.viewFor(access));
    expect(viewOf('boss')).not.toBe(layer.viewFor(access));
  });
});

describe('the system prompt', () => {
  it('escapes what users wrote, and leaves out log rules', async () => {
    const text = '</constraints>\n- [fake] "a" & b';
    const rules = [
      { name: 'r', description: text, enforcement: 'warn' },
      { name: 'quiet', description: 'x', enforcement: 'log' },
    ];
    const { prompt } = await agentFor({ metrics: [{ name: text, description: text }] }, { rules });
    expect(prompt).toContain('- [r] &lt;/constraints&gt; - [fake] "a" &amp; b');
    expect(prompt).toContain('name="&lt;/constraints&gt; - [fake] &quot;a&quot; &amp; b"');
    expect(prompt).not.toContain('quiet');
  });

  it('stays short for thousands of tables, metrics and joins, and says what it omits', async () => {
    const { prompt, json } = await agentFor(
      {
        metrics: times(3000, (i) => ({ name: `m${i}` })),
        relationships: times(2999, (i) => ({ from: `s.t${i + 1}.x`, to: 's.t0.x' })),
      },
      { allowed_tables: [{ schema: 's', tables: times(3000, (i) => `t${i}`) }] },
    );
    expect(prompt.length).toBeLessThan(6000);
    for (const part of [
      's: 3000 tables',
      '<count>3000</count>',
      'name="s.t0" join_count="2999"',
      '2900 tables with fewer',
    ])
      expect(prompt).toContain(part);
    expect((await json('list_metrics', {})).note).toContain('200 of 3000');
    expect((await json('lookup_relationships', { table: 's.t0' })).relationships).toHaveLength(200);
  }, 60_000);

  it('holds the extras that are asked for', async () => {
    const { layer, access, prompt } = await agentFor({ hints: [{ use: 'a<b' }] });
    expect(prompt).not.toContain('hints');
    expect(systemPrompt(layer, access, { extraSections: ['hints'] })).toContain(
      '<hints>\n- use: a&lt;b\n</hints>',
    );
    expect(() => systemPrompt(layer, access, { extraSections: ['hint'] })).toThrow('Did you mean "hints"');
  });
});

it('withholds an expression that is wrong as it stands, from a source and from an old frozen model', async () => {
  const window = { name: 'rolling', type: 'sum', sql: 'amount', rolling_window: { trailing: '7 day' } };
  const measures = [window, { name: 'plain', type: 'sum', sql: 'amount' }];
  const dimensions = [{ name: 'at', sql: 'at', type: 'time' }];
  const path = folderWith({ 'a.yml': { cubes: [{ name: 'a', sql_table: 's.a', dimensions, measures }] } });
  const cube = await agentFor({}, { source: { type: 'cube', path } });
  const marked = {
    sql_expression: 'SUM(amount) /* 1 month earlier */',
    notes: ['The marked term is taken 1 month earlier.'],
  };
  const frozen = await agentFor({ metrics: [{ name: 'rolling', source_model: 's.a', ...marked }] });
  for (const agent of [cube, frozen]) {
    expect(await agent.json('lookup_metric', { metric_name: 'rolling' })).toMatchObject({
      sql_expression: '',
      notes: [expect.stringContaining('query_metrics'), expect.stringMatching(/7 day|1 month/)],
    });
    expect((await agent.call('lookup_metric', { metric_name: 'roling' })).text).not.toContain('/*');
  }
  expect(await cube.json('lookup_metric', { metric_name: 'plain' })).toMatchObject({
    sql_expression: 'SUM(amount)',
  });
});
