// What each source means by its own words, on data small enough to work out by eye.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { bindingWarnings } from '../../src/semantic/binding/binding-warnings.js';
import { loadSemanticSource, type SourceType } from '../../src/semantic/load.js';
import { asking, databaseWith, sorted } from '../metrics/support/asking.js';
import { describeWith, sharedData, sharedPath } from '../support/needs.js';
import { folderWith } from './helpers.js';

const SHOP = String.raw`CREATE SCHEMA s;
CREATE TABLE s.regions AS FROM (VALUES (1, 'north'), (2, 'south')) t(id, name);
CREATE TABLE s.users AS FROM (VALUES (1, 1, 4), (2, 2, 6), (3, 2, 10)) t(id, region_id, credit);
CREATE TABLE s.shops AS FROM (VALUES (1, 2, 5), (2, 1, 20)) t(id, region_id, staff);
CREATE TABLE s.orders AS FROM (VALUES (1, 1, 1, 10, 'paid', '123', DATE '2026-01-31'), (2, 1, 1, 30, 'open', '456', DATE '2026-02-01'),
  (3, 2, 1, 5, 'paid', '1234', DATE '2026-01-01'), (4, 2, 2, 55, 'sent', 'd\d', DATE '2026-03-06')) t(id, user_id, shop_id, amount, status, code, placed);`;

let database: Awaited<ReturnType<typeof databaseWith>>;
beforeAll(async () => {
  database = await databaseWith('duckdb', SHOP);
});
afterAll(() => database.close());

async function open(type: SourceType, path: string) {
  const source = { type, path };
  const model = await asking(database, {
    semantic: { source, allowed_tables: [{ schema: 's', tables: ['*'] }] },
  });
  return {
    ...model,
    by: async (metric: string, ...group_by: string[]) =>
      sorted(await model.rows({ metrics: [metric], group_by })),
    why: (metric: string, ...group_by: string[]) => model.refusal({ metrics: [metric], group_by }).message,
    warnings: async () =>
      bindingWarnings((await loadSemanticSource(source)).model, await database.engine.catalog()),
  };
}

const modelOf = (type: SourceType, content: object) => open(type, folderWith({ 'model.yml': content }));

describe('Cube', () => {
  const key = { name: 'id', sql: 'id', type: 'number', primary_key: true };
  const toOne = (name: string, column: string) => ({
    name,
    relationship: 'many_to_one',
    sql: `{CUBE}.${column} = {${name}.id}`,
  });
  const paid = [{ sql: "{status} = 'paid'" }];
  const cubes = (measure: object, rows: object = { sql_table: 's.orders' }) =>
    modelOf('cube', {
      cubes: [
        {
          name: 'orders',
          ...rows,
          joins: [toOne('users', 'user_id'), toOne('shops', 'shop_id')],
          dimensions: [
            key,
            { name: 'status', sql: 'status', type: 'string' },
            { name: 'placed', sql: 'placed', type: 'time' },
          ],
          segments: [{ name: 'large', sql: '{CUBE}.amount > 20' }],
          measures: [
            { name: 'count', type: 'count' },
            { name: 'paid', type: 'count', filters: paid },
            { name: 'total', type: 'sum', sql: 'amount' },
            { name: 'm', ...measure },
          ],
        },
        {
          name: 'users',
          sql_table: 's.users',
          joins: [toOne('regions', 'region_id')],
          dimensions: [
            key,
            { name: 'joined', sql: "DATE '2026-01-01' + id", type: 'time' },
            { name: 'orders_made', sql: '{orders.count}', type: 'number', sub_query: true },
          ],
          measures: [
            { name: 'credit', type: 'sum', sql: 'credit' },
            { name: 'fewest', type: 'min', sql: '{orders_made}' },
          ],
        },
        { name: 'shops', sql_table: 's.shops', joins: [toOne('regions', 'region_id')], dimensions: [key] },
        {
          name: 'regions',
          sql_table: 's.regions',
          dimensions: [key, { name: 'name', sql: 'name', type: 'string' }],
        },
      ],
      views: [
        {
          name: 'sales',
          cubes: [
            { join_path: 'orders', includes: [{ name: 'total', alias: 'revenue' }] },
            { join_path: 'orders.shops.regions', prefix: true, includes: '*' },
          ],
        },
      ],
    });
  const matching = (pattern: string) => ({
    type: 'count',
    filters: [{ sql: `regexp_matches(code, '${pattern}')` }],
  });
  const months = (...values: (number | null)[]) =>
    values.flatMap((value, at) => (value === null ? [] : [[`2026-0${at + 1}-01`, value]]));
  const shifted = (type: string) => ({
    type: 'number',
    multi_stage: true,
    sql: '{total}',
    time_shift: [{ interval: '1 month', type }],
  });

  // biome-ignore format: one case to a line
  it.each<[object, string[], unknown[][]]>([
    [matching(String.raw`^[0-9]\{3\}$`), [], [[2]]],
    [matching(String.raw`^\\d\{4\}$`), [], [[1]]],
    [matching(String.raw`^\d`), [], [[1]]],
    [{ type: 'number', sql: '{count} - {paid}' }, ['orders.status'], [['open', 1], ['paid', 0], ['sent', 1]]],
    [{ type: 'number', sql: 'SUM(amount) - COUNT(*)' }, ['orders.large'], [[0, 13], [1, 83]]],
    [{ type: 'number', sql: '{total} / {users.credit}' }, [], [[5]]],
    [{ type: 'sum', sql: 'amount', filters: [{ sql: "{users.regions.name} = 'north'" }] }, [], [[40]]],
    [{ type: 'sum', sql: 'amount', filters: [{ sql: "{placed.month} = DATE '2026-01-01'" }] }, [], [[15]]],
    [shifted('prior'), ['metric_time__month'], months(null, 15, 30, 55)],
    [shifted('Next'), ['metric_time__month'], [['2025-12-01', 15], ...months(30, 55)]],
    [shifted('next'), ['orders.placed.month'], [['2025-12-01', 15], ...months(30, 55)]],
    [{ type: 'sum', sql: 'amount', rolling_window: { trailing: '7 day' } }, ['metric_time__month'], months(10)],
  ])('%j by %j', async (measure, groups, expected) => {
    expect(await (await cubes(measure)).by('m', ...groups)).toEqual(expected);
  });

  it.each(['One-to-many', 'hasMany', 'one_to_mny'])(
    'counts a row once across a %s join',
    async (relationship) => {
      const model = await modelOf('cube', {
        cubes: [
          {
            name: 'users',
            sql_table: 's.users',
            joins: [{ name: 'orders', relationship, sql: '{CUBE}.id = {orders}.user_id' }],
            dimensions: [key],
            measures: [{ name: 'credit', type: 'sum', sql: 'credit' }],
          },
          {
            name: 'orders',
            sql_table: 's.orders',
            dimensions: [{ name: 'shop', sql: 'shop_id', type: 'number' }],
          },
        ],
      });
      expect(await model.rows({ metrics: ['credit'], where: 'orders.shop = 1' })).toEqual([[10]]);
    },
  );

  it.each<object>([
    shifted('later'),
    { type: 'sum', sql: 'amount', rolling_window: { trailing: '7 day', offset: 'Start' } },
  ])('takes no default for a word that it cannot follow, in %j', async (measure) => {
    expect((await cubes(measure)).refusal({ metrics: ['m'], group_by: ['metric_time'] }).code).toBe(
      'unsupported-metric',
    );
  });

  it('rolls to the end of each period', async () => {
    const request = {
      metrics: ['m'],
      group_by: ['metric_time__month'],
      time_range: { start: '2026-01-01', end: '2026-03-31' },
    };
    const rolling = async (rolling_window: object) =>
      sorted(await (await cubes({ type: 'sum', sql: 'amount', rolling_window })).rows(request));
    expect(await rolling({ trailing: 'unbounded' })).toEqual(months(15, 45, 100));
    expect(await rolling({ trailing: '1 month' })).toEqual(months(15, 30, 55));
    expect(await rolling({ trailing: '2 month' })).toEqual(months(15, 45, 85));
    expect(await rolling({ type: 'to_date', granularity: 'month' })).toEqual(months(15, 30, 55));
  });

  it("refuses to roll or shift along another cube's time, as Cube would", async () => {
    for (const measure of [
      { type: 'sum', sql: 'amount', rolling_window: { trailing: 'unbounded' } },
      shifted('prior'),
    ])
      expect((await cubes(measure)).why('m', 'users.joined.day')).toContain('time');
  });

  it("follows a view's path, counts a row once across a to-many join, and gives a sub-query's count as 0", async () => {
    const shop = await cubes({ type: 'count' });
    expect(shop.why('total', 'regions.name')).toMatch(/users.*shops|shops.*users/);
    expect(await shop.by('sales.revenue', 'sales.regions_name')).toEqual([
      ['north', 55],
      ['south', 45],
    ]);
    expect(await shop.by('credit', 'orders.large')).toEqual([
      [0, 10],
      [1, 10],
      [null, 10],
    ]);
    expect(await shop.by('fewest')).toEqual([[0]]);
  });

  it("keeps a cube's own WHERE, for its measures and for a join to it", async () => {
    const shop = await cubes(
      { type: 'count' },
      {
        sql: "SELECT * FROM s.orders o WHERE o.status <> 'open' AND {FILTER_PARAMS.orders.placed.filter('placed')}",
      },
    );
    expect(await shop.by('total')).toEqual([[70]]);
    expect(await shop.by('credit', 'orders.status')).toEqual([
      ['paid', 10],
      ['sent', 6],
      [null, 10],
    ]);
  });

  // biome-ignore format: one case to a line
  it.each<[object, string, ...string[]]>([
    [{ type: 'sum', sql: 'amount', rolling_window: { leading: '1 month' } }, 'leading 1 month'],
    [{ type: 'sum', sql: 'amount', rolling_window: { trailing: '1 month', offset: 'start' } }, "the period's start"],
    [{ type: 'sum', multi_stage: true, sql: '{total}', group_by: ['status'] }, 'grouped only by status'],
    [{ type: 'avg', multi_stage: true, sql: '{total}', add_group_by: ['id'] }, 'also grouped by id'],
    [{ type: 'rank', multi_stage: true, order_by: [{ sql: '{total}', dir: 'desc' }] }, 'window function'],
    [{ type: 'number', sql: '{total}', filters: paid }, 'filters'],
    [{ type: 'sum', sql: 'amuont' }, 'no column "amuont"'],
  ])('refuses %j', async (measure, reason) => {
    expect((await cubes(measure)).why('m')).toContain(reason);
  });
});

describeWith([sharedData('samples')], "Cube's multi-stage sample", () => {
  it('gives a rolling window, its shift and their change', async () => {
    const cubes = await open('cube', sharedPath('samples', 'cube', 'multi-stage'));
    const metrics = ['r3_amount', 'prev_r3_amount', 'r3_amount_change', 'ytd_amount'];
    const time_range = { start: '2017-06-01', end: '2017-06-30' };
    // The months are 16, 26, 36, 46, 56 and 66.
    expect(await cubes.rows({ metrics, group_by: ['sales.date.month'], time_range })).toEqual([
      ['2017-06-01', 168, 78, 90, 246],
    ]);
    expect(
      await cubes.rows({ metrics: ['share_change_r3'], group_by: ['metric_time__month'], time_range }),
    ).toEqual([['2017-06-01', 0.3]]);
    expect(
      await cubes.rows({
        metrics: ['rolling_amount', 'rolling_amount_change', 'rolling_share_change'],
        group_by: ['performance_view.rolling_window'],
        time_range,
      }),
    ).toEqual([
      ['R3', 168, 90, 0.3],
      ['YTD', 246, null, null],
    ]);
  });
});

describe('Ossie', () => {
  const sql = (expression: string, more: object[] = []) => ({
    dialects: [{ dialect: 'ANSI_SQL', expression }, ...more],
  });
  const model = (expression: object, governance: object = {}, vendors: object[] = []) => ({
    name: 'shop',
    datasets: [
      {
        name: 'sales',
        source: 'db.s.orders',
        primary_key: ['id'],
        fields: [
          { name: 'net', expression: sql('amount - 1') },
          { name: 'status', expression: sql('UPPER(status)') },
          { name: 'buyer', expression: sql('user_id + 0') },
        ],
      },
      { name: 'store', source: 's.shops', primary_key: ['id'] },
      { name: 'people', source: 'SELECT * FROM s.users WHERE id < 3', primary_key: ['id'] },
    ],
    relationships: [
      { name: 'a', from: 'sales', to: 'store', from_columns: ['shop_id'], to_columns: ['id'] },
      { name: 'b', from: 'sales', to: 'people', from_columns: ['buyer'], to_columns: ['id'] },
    ],
    metrics: [
      { name: 'total', expression: sql('SUM(sales.amount)') },
      { name: 'm', expression },
    ],
    custom_extensions: [
      { vendor_name: 'AGENTIC_DATA_CONTRACTS', data: { metrics: { m: governance } } },
      ...vendors,
    ],
  });
  const ossie = (...parts: Parameters<typeof model>) =>
    modelOf('ossie', { semantic_model: [model(...parts)] });

  // biome-ignore format: one case to a line
  it.each<[string, string[], unknown[][]]>([
    ['SUM(sales.amount) / SUM(store.staff)', [], [[4]]],
    ['SUM(sales.amount) / SUM(store.staff)', ['store.id'], [[1, 9], [2, 2.75]]],
    ['SUM(store.staff)', ['sales.status'], [['OPEN', 5], ['PAID', 5], ['SENT', 20]]],
    ['SUM(sales.net * store.staff)', [], [[1290]]],
    ['SUM(staff)', [], [[25]]],
    ['SUM(net)', ['people.credit'], [[4, 38], [6, 58]]],
    ['MEASURE(total) / COUNT(people.*)', [], [[50]]],
    ['COUNT(*) FILTER (WHERE sales.amount > 20)', ['orders.user_id'], [[1, 1], [2, 1]]],
    ['VAR_POP(sales.id)', [], [[1.25]]],
  ])('%s by %j', async (expression, groups, expected) => {
    expect(await (await ossie(sql(expression))).by('m', ...groups)).toEqual(expected);
  });

  it("takes the database's own expression, the extension's time and filters, and a metric view's filter", async () => {
    const own = sql('SUM(0)', [{ dialect: 'DUCKDB', expression: 'SUM(sales.amount)' }]);
    const view = { vendor_name: 'DATABRICKS', data: '{"filter": "amount > 5"}' };
    const shop = await ossie(own, { time_column: 'placed', filters: ['sales.id < 4'] }, [view]);
    expect(await shop.by('m', 'metric_time__month')).toEqual([
      ['2026-01-01', 10],
      ['2026-02-01', 30],
    ]);
  });

  it('keeps the datasets of two models apart', async () => {
    const other = {
      name: 'other',
      datasets: [
        { name: 'sales', source: 's.users', fields: [{ name: 'amount', expression: sql('credit') }] },
      ],
      metrics: [
        { name: 'total', expression: sql('SUM(sales.amount)') },
        { name: 'twice', expression: sql('2 * total') },
      ],
    };
    const both = await modelOf('ossie', { semantic_model: [model(sql('total + 1')), other] });
    expect(await both.rows({ metrics: ['m', 'twice', 'other.total'] })).toEqual([[101, 40, 20]]);
  });
});

describe('the yaml format', () => {
  const yaml = (sql_expression: string, rest: object = {}) =>
    modelOf('yaml', {
      metrics: [
        { name: 'm', sql_expression, source_model: 'S.Orders', ...rest },
        { name: 'staff', sql_expression: 'SUM(staff)', source_model: 'shops' },
      ],
      tables: [{ schema: 's', table: 'orders', columns: [{ name: 'net', expression: 'amount - 1' }] }],
      relationships: [
        { from: 's.orders.shop_id', to: 's.shops.id' },
        { from: 's.shops.ID', to: 's.orders.shop_id', type: 'one_to_many' },
      ],
    });

  // biome-ignore format: one case to a line
  it.each<[string, object, string[], unknown[][]]>([
    ['SUM(net) -- less the fee', { filters: ["status = 'paid' OR shops.staff > 5"] }, [], [[67]]],
    ['SUM(amount)', { time_column: 'placed' }, ['metric_time__quarter', 's.shops.staff'], [['2026-01-01', 20, 55], ['2026-01-01', 5, 45]]],
    ['SUM(amount)', { time_column: 's.orders.placed' }, ['metric_time__year'], [['2026-01-01', 100]]],
    ['SUM(shops.staff)', {}, [], [[35]]],
    ['SUM(amount) / staff', {}, [], [[4]]],
    ['SUM(amount) / (SELECT COUNT(*) FROM s.regions r WHERE r.id > 0)', {}, [], [[50]]],
    ['SUM((SELECT credit FROM s.users WHERE users.id = orders.user_id))', {}, [], [[20]]],
    ['SUM((SELECT credit FROM s.users u WHERE u.id = user_id))', {}, [], [[20]]],
    ['COUNT(DISTINCT shops.id) + SUM(amount)', { filters: ['id < 4'] }, [], [[46]]],
  ])('%s with %j', async (expression, rest, groups, expected) => {
    const shop = await yaml(expression, rest);
    expect([await shop.by('m', ...groups), await shop.warnings()]).toEqual([expected, []]);
  });

  // biome-ignore format: one case to a line
  it.each<[string, object, string]>([
    ['SUM(amuont)', {}, 's.orders has no column "amuont"'],
    ['SUM(amount)', { filters: ['stat = 1'] }, 'no column "stat"'],
    ['SUM(amount)', { time_column: 'plaecd' }, 'plaecd, was not found'],
    ['SUM(amount) GROUP BY status', {}, 'does not parse'],
    ['amount', {}, 'outside any aggregate'],
    ['SUM(amount) / SUM(shops.staff)', {}, 'a metric of its own'],
    ['SUM(amount)', { notes: 'Over the last 7 days.' }, 'Over the last 7 days'],
  ])('warns of %s with %j at start, and refuses it', async (expression, rest, reason) => {
    const shop = await yaml(expression, rest);
    expect([shop.why('m'), ...(await shop.warnings())]).toEqual([expect.stringContaining(reason), expect.stringContaining(reason)]);
  });

  it('warns of a table that is not there', async () => {
    expect(await (await yaml('COUNT(*)', { source_model: 's.odrers' })).warnings()).toEqual([
      'The metric "m" cannot be compiled: the database shows no table s.odrers.',
    ]);
  });
});
