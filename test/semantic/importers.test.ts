import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, it } from 'vitest';
import { identityIn } from '../../src/semantic/advice/identity.js';
import { loadSemanticSource } from '../../src/semantic/load.js';
import { parseExpression } from '../../src/sql/syntax/parse.js';
import { folderWith, importFiles, inspect } from './helpers.js';

const SHOP = `CREATE SCHEMA s;
CREATE TABLE s.orders AS FROM (VALUES (1, 1, 10, 'paid', DATE '2026-01-03'), (2, 1, 30, 'open', DATE '2026-02-01'),
  (3, 2, 5, 'paid', DATE '2026-01-01'), (4, 2, 55, 'sent', DATE '2026-01-06')) t(id, user_id, amount, status, placed);
CREATE TABLE s.users AS FROM (VALUES (1, 'NO', DATE '2026-01-01'), (2, 'SE', DATE '2026-01-02'), (3, 'NO', DATE '2026-01-02')) t(id, country, joined);`;
const JOINED = 's.orders JOIN s.users ON users.id = orders.user_id';

async function resultOf(sql: string, from = 's.orders') {
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  try {
    await connection.run(SHOP);
    return (await connection.runAndReadAll(`SELECT (${sql})::DOUBLE FROM ${from}`)).getRows()[0]?.[0];
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

describe('dbt', () => {
  const model = (name: string, time: string, rest: object) => ({
    name,
    node_relation: { schema_name: 's', alias: name },
    defaults: { agg_time_dimension: time },
    ...rest,
  });
  const semantic_models = [
    model('orders', 'placed', {
      entities: [
        { name: 'order', type: 'primary', expr: 'id' },
        { name: 'user', type: 'foreign', expr: 'user_id' },
      ],
      dimensions: [{ name: 'state', expr: 'status' }, { name: 'placed' }],
      measures: [
        { name: 'amount', agg: 'sum' },
        { name: 'orders', agg: 'count', expr: 'id' },
      ],
    }),
    model('users', 'joined', {
      entities: [{ name: 'user', type: 'primary', expr: 'id' }],
      dimensions: [{ name: 'country' }, { name: 'joined' }],
      measures: [{ name: 'users', agg: 'sum', expr: '1' }],
    }),
  ];
  const simple = (name: string, measure: string, filter?: unknown) => ({
    name,
    type: 'simple',
    type_params: { measure },
    filter,
  });
  const derived = (name: string, expr: string, metrics: unknown[], filter?: string) => ({
    name,
    type: 'derived',
    type_params: { expr, metrics },
    filter,
  });
  const manifest = (...metrics: object[]) =>
    importFiles('dbt', {
      'target/semantic_manifest.json': {
        semantic_models,
        metrics: [simple('revenue', 'amount'), simple('n', 'orders'), ...metrics],
      },
    });

  it.each([
    [
      simple('m', 'amount', [
        `{{Dimension("order__state")}} = 'paid' OR amount > 50 -- why`,
        '{{ Entity("user") }} = 2',
      ]),
      60,
    ],
    [simple('m', 'amount', "{{ TimeDimension('metric_time', 'month') }} = '2026-01-01'"), 70],
    [simple('m', 'amount', "{{ Dimension('order__placed').grain('month') }} = '2026-02-01'"), 30],
    [simple('m', 'amount', "{{ TimeDimension('order__placed__month') }} = '2026-02-01'"), 30],
    [simple('m', 'orders', "{{ Dimension('user__country') }} = 'NO'"), 2, JOINED],
    [
      {
        name: 'm',
        type: 'ratio',
        type_params: {
          numerator: { name: 'n', filter: "{{ Dimension('order__state') }} = 'paid'" },
          denominator: 'n',
        },
      },
      0.5,
    ],
    [
      derived(
        'm',
        'r - n',
        [{ name: 'revenue', alias: 'r' }, 'n'],
        "{{ Dimension('order__state') }} = 'paid'",
      ),
      13,
    ],
  ])('writes SQL that gives the right value: %#', async (metric, expected, from = 's.orders') => {
    expect(await resultOf((await manifest(metric)).sql('m'), from)).toBe(expected);
  });

  it('brackets a metric that is used inside another', async () => {
    const { sql } = await manifest(
      derived('net', 'revenue - n', ['revenue', 'n']),
      derived('m', '2 * net', ['net']),
    );
    expect(await resultOf(sql('m'))).toBe(192);
  });

  it('leaves out, by name, what is circular, enormous, or needs dbt to run', async () => {
    const doubling = Array.from({ length: 40 }, (_, i) =>
      derived(`d${i}`, 'x + x', [{ name: i ? `d${i - 1}` : 'n', alias: 'x' }]),
    );
    const { metrics, warnings } = await manifest(
      derived('loop', 'loop + 1', ['loop']),
      simple('lost', 'nothing'),
      simple('jinja', 'amount', '{{ var("x") }}'),
      simple('quoted', 'amount', `status = '{{ var("x") }}'`),
      ...doubling,
    );
    for (const name of ['loop', 'lost', 'jinja', 'quoted', 'd39']) {
      expect(metrics.map((metric) => metric.name)).not.toContain(name);
      expect(warnings.join()).toContain(`"${name}" was left out`);
    }
  }, 60_000);

  it('reads aliases, sources, composite foreign keys and metrics from before semantic models', async () => {
    const old = await importFiles('dbt', {
      'manifest.json': {
        nodes: {
          o: { resource_type: 'model', name: 'fct', alias: 'orders', schema: 's' },
          l: {
            resource_type: 'model',
            name: 'lines',
            schema: 's',
            constraints: [
              { type: 'foreign_key', columns: ['a', 'b'], to: "ref('fct')", to_columns: ['x', 'y'] },
            ],
          },
          t: {
            resource_type: 'test',
            attached_node: 'o',
            test_metadata: {
              name: 'relationships',
              kwargs: { column_name: 'user_id', field: 'id', to: "source('raw', 'users')" },
            },
          },
        },
        sources: { u: { resource_type: 'source', source_name: 'raw', name: 'users', schema: 'raw' } },
        metrics: {
          m: {
            name: 'paid',
            model: "ref('fct')",
            calculation_method: 'average',
            expression: 'amount',
            filters: [{ field: 'status', operator: '=', value: "'paid'" }],
            meta: { tier: 'north_star' },
          },
        },
      },
    });
    expect(old.joins).toEqual([
      's.lines.a,s.lines.b many_to_one s.orders.x,s.orders.y',
      's.orders.user_id many_to_one raw.users.id',
    ]);
    expect(old.metric('paid')).toMatchObject({ source_model: 's.orders', tier: ['north_star'] });
    expect(await resultOf(old.sql('paid'))).toBe(7.5);
  });

  it('marks a custom grain, extracts a part of a date, and makes the metric that a measure asks for', async () => {
    const orders = { ...semantic_models[0], measures: [{ name: 'amount', agg: 'sum', create_metric: true }] };
    const metrics = [
      simple('fiscal', 'amount', "{{ TimeDimension('metric_time', 'fiscal_year') }} = 2026"),
      simple('suffixed', 'amount', "{{ Dimension('order__placed__fiscal_year') }} = 2026"),
      simple('february', 'amount', "{{ Dimension('order__placed__extract_month') }} = 2"),
    ];
    const shop = await importFiles('dbt', {
      'semantic_manifest.json': {
        semantic_models: [orders],
        metrics,
        project_configuration: { time_spines: [{ custom_granularities: [{ name: 'fiscal_year' }] }] },
      },
    });
    expect(shop.sql('fiscal')).toContain('placed /* as its fiscal_year in the time spine */ = 2026');
    expect(shop.sql('suffixed')).toBe(shop.sql('fiscal'));
    expect([await resultOf(shop.sql('february')), await resultOf(shop.sql('amount'))]).toEqual([30, 100]);
  });

  it('finds joins in the tests of packages, and in foreign keys written as an expression', async () => {
    const test = (name: string, kwargs: object) => ({
      resource_type: 'test',
      attached_node: 'o',
      test_metadata: { name, kwargs },
    });
    const key = (expression: string) => ({ constraints: [{ type: 'foreign_key', expression }] });
    const columns = [
      { name: 'payer', ...key('{{ target.schema }}.users (id)') },
      { name: 'shop', ...key('db.raw.shops(code)') },
    ];
    const nodes = {
      u: { resource_type: 'model', name: 'users', schema: 's' },
      o: { resource_type: 'model', name: 'orders', schema: 's', columns },
      a: test('relationships_where', {
        column_name: 'user_id',
        to: "ref('users')",
        field: 'id',
        from_condition: 'user_id > 0',
      }),
      b: test('foreign_key', {
        fk_column_names: ['a', 'b'],
        pk_table_name: "ref('users')",
        pk_column_names: ['x', 'y'],
      }),
    };
    const { joins, relationships } = await importFiles('dbt', { 'manifest.json': { nodes } });
    expect(joins).toEqual([
      's.orders.payer many_to_one s.users.id',
      's.orders.shop many_to_one raw.shops.code',
      's.orders.user_id many_to_one s.users.id',
      's.orders.a,s.orders.b many_to_one s.users.x,s.users.y',
    ]);
    expect(relationships[2]?.description).toContain('user_id > 0');
  });

  it("matches dimensions in any case, and keeps their descriptions for a model's bare columns", async () => {
    const orders = model('orders', 'placed', {
      entities: [{ name: 'Order', type: 'primary', expr: 'id' }],
      dimensions: [{ name: 'State', expr: 'status', description: 'Where it is.' }],
      measures: [{ name: 'amount', agg: 'sum' }],
    });
    const shop = await importFiles('dbt', {
      'manifest.json': {
        nodes: { o: { resource_type: 'model', name: 'orders', schema: 's', columns: [{ name: 'status' }] } },
        semantic_models: [orders],
        metrics: [simple('paid', 'amount', "{{ Dimension('Order__State') }} = 'paid'")],
      },
    });
    expect(await resultOf(shop.sql('paid'))).toBe(15);
    expect(shop.tables[0]?.columns[0]).toMatchObject({ name: 'status', description: 'Where it is.' });
  });
});

describe('Cube', () => {
  const USERS = `cubes:
  - name: Users
    sql: SELECT * FROM db.s.users
    dimensions: [{name: key, sql: id, type: number}, {name: country, sql: country, type: string}]
    joins: [{name: Orders, relationship: hasMany, sql: "{CUBE.key} = {Orders}.user_id", meta: {preferred: true}}]`;
  const orders = (measure: string) => `cubes:
  - name: Orders
    sqlTable: '"s"."orders"'
    joins: [{name: Users, relationship: belongsTo, sql: "\${Users.key} = \${CUBE}.user_id"}]
    segments: [{name: paid, sql: "{CUBE}.status = 'paid'"}]
    dimensions:
      - {name: size, type: string, case: {when: [{sql: "{CUBE}.amount > 20", label: big}], else: {label: small}}}
    measures:
      - {name: count, type: count}
      - {name: total, type: sum, sql: amount}
      - ${measure}`;

  it.each([
    ['{name: m, type: count, filters: [{sql: "{paid}"}]}', 2],
    [`{name: m, type: countDistinct, sql: "\${CUBE}.user_id"}`, 2],
    [`{name: m, type: sum, sql: amount, filters: [{sql: "{size} = 'big'"}, {sql: "status <> '{x}'"}]}`, 85],
    [`{name: m, type: max, sql: id, filters: [{sql: "{Users.country} = 'NO'"}]}`, 2, JOINED],
    ['{name: m, type: number, sql: "{total} / NULLIF({Orders.count}, 0)"}', 25],
    ['{name: m, type: sum, multi_stage: true, sql: "{total} * 2"}', 200],
    [`{name: m, type: count, filters: [{sql: "{FILTER_PARAMS.Orders.size.filter('size')}"}]}`, 4],
    [
      `{name: m, type: count, filters: [{sql: "{Users.country} = ANY(ARRAY['NO']) AND placed < DATE '2026-01-01' + INTERVAL 5 DAYS"}]}`,
      1,
      JOINED,
    ],
  ])('writes SQL that gives the right value: %s', async (measure, expected, from = 's.orders') => {
    const cubes = await importFiles('cube', { 'users.yml': USERS, 'orders.yml': orders(measure) });
    expect(await resultOf(cubes.sql('m'), from)).toBe(expected);
    expect(cubes.joins).toEqual(['s.orders.user_id many_to_one s.users.id']);
    expect(cubes.relationships[0]?.preferred).toBe(true);
  });

  it.each([
    ['sql: SELECT id, amount FROM db.s.orders AS o', 100],
    [`sql: "select o.* from s.orders o where o.status = 'paid' or o.id = 2;"`, 45],
    [`sql: "SELECT * FROM s.orders WHERE {FILTER_PARAMS.some.at.filter('placed')}"`, 100],
    ['sql: "SELECT * FROM {paid.sql()} WHERE amount > 5"', 10],
    [`sql_table: "{{ env_var('DB') }}.s.orders"`, 100],
  ])('finds the table and the rows of a cube with %s', async (rows, expected) => {
    const cubes = await importFiles('cube', {
      'users.yml': USERS,
      'some.yml': `cubes:
  - {name: paid, sql: "SELECT * FROM s.orders WHERE status = 'paid'"}
  - name: some
    ${rows}
    joins: [{name: Users, relationship: many_to_one, sql: "{CUBE}.user_id = Users.id"}]
    measures: [{name: total, type: sum, sql: amount}, {name: m, type: number, sql: "{total} + 0"}]`,
    });
    expect(await resultOf(cubes.sql('m'), cubes.metric('m').source_model)).toBe(expected);
    expect(cubes.joins).toEqual(['s.orders.user_id many_to_one s.users.id']);
  });

  it.each([
    'SELECT DISTINCT amount FROM s.orders',
    'SELECT id AS amount FROM s.orders',
    'SELECT * FROM s.orders WHERE id > 1 LIMIT 2',
    'SELECT * FROM s.orders JOIN s.users USING (id)',
    'SELECT * FROM s.orders WHERE id = 1 UNION ALL SELECT * FROM s.orders',
  ])('does not take %s for a table', async (sql) => {
    const cube = { name: 'some', sql, measures: [{ name: 'm', type: 'sum', sql: 'amount' }] };
    const cubes = await importFiles('cube', { 'some.yml': { cubes: [cube] } });
    expect([cubes.tables, cubes.metric('m').notes[0]]).toEqual([[], expect.stringContaining(sql)]);
  });

  it('warns of a long dash in place of a minus', async () => {
    const measure = '{name: m, type: sum, sql: amount – 1}';
    const { warnings } = await importFiles('cube', { 'users.yml': USERS, 'orders.yml': orders(measure) });
    expect(warnings).toEqual([expect.stringContaining('"m" has curly quotes or long dashes')]);
  });

  it('keeps what it can read beside JavaScript, Jinja and broken files', async () => {
    const measure = `name: templated
        type: sum
        sql: >
          amount
          {% if net %}
          - tax
          {% endif %}
      {% for each in things %}
      - {name: "{{ each }}", type: count}
      {% endfor %}
      {# a remark #}
      - {name: last, type: min, sql: amount}`;
    const text = `\uFEFF${orders(measure).replaceAll('\n', '\r\n')}`;
    const cubes = await importFiles('cube', {
      'orders.yml': text,
      'Old.js': 'cube(`Old`, {})',
      'bad.yml': 'cubes: [',
    });
    expect(cubes.metrics.map(({ name }) => name)).toEqual(['count', 'total', 'last']);
    for (const part of [
      'Old.js',
      'bad.yml',
      '"templated" was left out',
      'line 15, 18',
      '"Users" was left out',
    ])
      expect(cubes.warnings.join()).toContain(part);
  });
});

describe('Ossie', () => {
  const expression = (sql: string, more: object[] = []) => ({
    dialects: [...more, { dialect: 'ANSI_SQL', expression: sql }],
  });
  const model = (name: string, rest = {}) => ({
    name,
    datasets: [
      {
        name: 'sales',
        source: 'db.s.orders',
        fields: [{ name: 'net', expression: expression('amount - 1') }],
      },
    ],
    metrics: [
      { name: 'total', expression: expression('SUM(2 * sales.net)') },
      { name: 'n', expression: expression('COUNT(*)', [{ dialect: 'SNOWFLAKE', expression: 'COUNT(1)' }]) },
      { name: 'mean', expression: expression('total / n') },
    ],
    ...rest,
  });

  it('writes fields and metrics out, and picks the dialect', async () => {
    const path = folderWith({ 'm.json': { semantic_model: [model('shop')] } });
    const shop = inspect(await loadSemanticSource({ type: 'ossie', path, dialect: 'snowflake' }));
    expect(shop.sql('n')).toBe('COUNT(1)');
    expect(await resultOf(shop.sql('mean'))).toBe(48);
    expect(shop.identity('mean')).toEqual(['ratio', 'total', 'n']);
  });

  it.each([
    ['MEASURE(total) / MEASURE(n)', 48, ['ratio', 'total', 'n']],
    ['sales.Total - sales.n', 188, ['difference', 'total', 'n']],
    ['total / COUNT(DISTINCT sales.user_id)', 96, []],
    ['COUNT(sales.*)', 4, []],
    ['MAX(EXTRACT(year FROM sales.placed))', 2026, []],
    ['VAR_POP(id)', 1.25, []],
  ])('writes SQL that gives the right value: %s', async (sql, expected, identity) => {
    const shop = model('shop');
    shop.datasets[0]?.fields.push({ name: 'year', expression: expression('YEAR(placed)') });
    shop.metrics.push(
      { name: 'id', expression: expression('MAX(id)') },
      { name: 'm', expression: expression(sql) },
    );
    const read = await importFiles('ossie', { 'm.json': { semantic_model: [shop] } });
    expect([await resultOf(read.sql('m')), read.identity('m')]).toEqual([expected, identity]);
  });

  it("quotes a table's name, keeps a model's filter, and leaves out a join on a computed key", async () => {
    const fields = [{ name: 'code', expression: expression('UPPER(raw)') }];
    const shop = model('shop', {
      datasets: [{ name: 'sales', source: '[dw].[s].[Order Facts]', fields }],
      relationships: [{ name: 'j', from: 'sales', to: 'sales', from_columns: ['code'], to_columns: ['id'] }],
      custom_extensions: [{ vendor_name: 'DATABRICKS', data: '{"filter": "id > 1"}' }],
    });
    const read = await importFiles('ossie', { 'm.json': { semantic_model: [shop] } });
    expect(read.metric('total')).toMatchObject({
      sql_expression: 'SUM(2 * "Order Facts".net)',
      filters: ['id > 1'],
    });
    expect([read.joins, read.warnings.join()]).toEqual([[], expect.stringContaining('UPPER(raw)')]);
  });

  it('qualifies a name that two models use', async () => {
    const both = await importFiles('ossie', { 'm.json': { semantic_model: [model('a'), model('b')] } });
    expect(both.identity('b.mean')).toEqual(['ratio', 'b.total', 'b.n']);
  });

  it('holds the governance extension to the rules of the yaml format', async () => {
    const data = JSON.stringify({
      metrics: { total: { decompositions: [{ operator: 'product', operands: ['mean', 'nobody'] }] } },
    });
    const governed = model('shop', { custom_extensions: [{ vendor_name: 'AGENTIC_DATA_CONTRACTS', data }] });
    await expect(importFiles('ossie', { 'm.json': { semantic_model: [governed] } })).rejects.toThrow(
      /"nobody" is not a metric/,
    );
  });
});

it.each([
  ['a + b + c', 'sum a b c'],
  ['((a) - b)', 'difference a b'],
  ['a*b', 'product a b'],
  ['1.0 * a / nullif(b, 0)', 'ratio a b'],
  ['CAST(a AS DOUBLE) / b::float', 'ratio a b'],
  ['CASE WHEN b = 0 THEN NULL ELSE a / b END', 'ratio a b'],
  ['CASE WHEN b > 0 THEN a / b ELSE 0 END', 'ratio a b'],
  ['CAST(a AS DECIMAL(18, 4)) / b', 'ratio a b'],
  ['SAFE_DIVIDE(a, b)', 'ratio a b'],
  ['NULLIF(a, 0) / NULLIF(b, 0)', 'ratio a b'],
  ['COALESCE(a, 0) - COALESCE(b, 0)', 'difference a b'],
  ...[
    'a * a',
    'SAFE_DIVIDE(a + c, b)',
    'CAST(a AS DECIMAL(18, 0)) / b',
    '100.0 * a / b',
    'a - b - c',
    'a + b - c',
    'a / b / c',
    'a * 2',
    '-a',
    '(a - b) / b',
    'a / b * c',
    'CAST(a AS INT) / b',
  ].map((sql) => [sql, '']),
])('finds the identity in %s', (sql = '', expected) => {
  const found = identityIn(parseExpression(sql, 'duckdb'), (node) =>
    node.kind === 'column' ? node.parts[0]?.name : undefined,
  );
  expect(found ? [found.operator, ...found.operands].join(' ') : '').toBe(expected);
});
