import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { METRIC_LIMITS, type MetricRequest } from '../../src/metrics/index.js';
import { type Asking, asking, databaseWith } from './support/asking.js';

const SETUP = `
CREATE TABLE stores (id INTEGER PRIMARY KEY, city TEXT);
CREATE TABLE staff (id INTEGER PRIMARY KEY, store_id INTEGER, salary INTEGER);
CREATE TABLE customers (id INTEGER PRIMARY KEY, store_id INTEGER, email TEXT, secret_score INTEGER);
CREATE TABLE payments (id INTEGER PRIMARY KEY, staff_id INTEGER, customer_id INTEGER, amount INTEGER, paid DATE, region TEXT);
CREATE TABLE visits (customer_id INTEGER, minutes INTEGER);
CREATE TABLE tags (customer_id INTEGER, tag TEXT);
CREATE TABLE weather (degrees INTEGER, sky TEXT);
INSERT INTO stores VALUES (1, 'Oslo'), (2, 'Rome');
INSERT INTO staff VALUES (1, 1, 50), (2, 2, 60);
INSERT INTO customers VALUES (1, 2, 'ana@a.example', 7), (2, 2, 'abe@a.example', 9);
INSERT INTO payments VALUES (1, 1, 1, 10, '2024-01-01', 'north'), (2, 2, 2, 20, '2024-02-01', 'south');
INSERT INTO visits VALUES (1, 5), (1, 5);
INSERT INTO tags VALUES (1, 'new'), (1, 'new'), (1, 'vip');`;

const metric = (name: string, sql_expression: string, table: string, more = {}) => ({
  name,
  sql_expression,
  source_model: `main.${table}`,
  ...more,
});

const MODEL = {
  metrics: [
    metric('revenue', 'SUM(amount)', 'payments', { time_column: 'paid' }),
    metric('payroll', 'SUM(salary)', 'staff'),
    metric('payroll_broken', 'SUM(salary) +', 'staff'),
    metric('score', 'AVG(secret_score)', 'customers'),
    metric('emails', 'COUNT(DISTINCT email)', 'customers'),
    metric('minutes', 'SUM(minutes)', 'visits'),
    metric('warmth', 'AVG(degrees)', 'weather'),
  ],
  relationships: [
    ['payments.staff_id', 'staff'],
    ['payments.customer_id', 'customers'],
    ['staff.store_id', 'stores'],
    ['customers.store_id', 'stores'],
    ['visits.customer_id', 'customers'],
    ['tags.customer_id', 'customers'],
  ].map(([from, to]) => ({ from: `main.${from}`, to: `main.${to}.id` })),
};

const TABLES = ['stores', 'staff', 'customers', 'payments', 'visits', 'tags', 'weather'];

let database: Awaited<ReturnType<typeof databaseWith>>;
let open: Asking;

const under = (checks: object[], { tables = TABLES, access = {}, model = MODEL as object } = {}) =>
  asking(database, {
    semantic: {
      source: { type: 'yaml', inline: model },
      allowed_tables: [{ schema: 'main', tables }],
      rules: checks.map((check, at) => ({
        name: `rule_${at}`,
        description: 'A rule.',
        enforcement: 'block',
        ...check,
      })),
    },
    ...access,
  });

beforeAll(async () => {
  database = await databaseWith('duckdb', SETUP);
  open = await under([]);
});
afterAll(() => database.close());

describe('a refusal', () => {
  it('offers the nearest metric first', () => {
    const { code, choices } = open.refusal({ metrics: ['revenu'] });
    expect([code, choices[0]]).toEqual(['unknown-metric', 'revenue']);
  });

  it('offers the nearest dimension, and those that all the metrics share', () => {
    const { code, message, choices } = open.refusal({
      metrics: ['revenue', 'score'],
      group_by: ['stores.cty'],
    });
    expect([code, choices[0]]).toEqual(['unknown-dimension', 'stores.city']);
    expect(message).toMatch(/These metrics share: .*customers\.email/);
    expect(message).not.toContain('metric_time');
    expect(open.refusal({ metrics: ['revenue'], group_by: ['weather.sky'] }).code).toBe(
      'unreachable-dimension',
    );
    expect(open.refusal({ metrics: ['score'], time_range: { start: '2024' } }).message).toContain(
      'no time of its own',
    );
  });

  it('names both paths, each with the via that takes it', async () => {
    const request = { metrics: ['revenue'], group_by: ['stores.city'] };
    const { code, message, choices } = open.refusal(request);
    expect([code, choices.toSorted()]).toEqual(['ambiguous-path', ['customers', 'staff']]);
    expect(message).toContain('payments → staff → stores');
    expect(await open.rows({ ...request, via: ['staff'] })).toEqual([
      ['Oslo', 10],
      ['Rome', 20],
    ]);
    expect(await open.rows({ ...request, via: ['main.customers'] })).toEqual([['Rome', 30]]);
    expect(open.refusal({ ...request, via: ['staff', 'custmers'] }).message).toContain('custmers');
    expect(open.dimensions(['revenue'], {}, 'cities')).toMatchObject([
      { name: 'stores.city', via: { length: 2 } },
    ]);
  });

  it('asks for a key where a join repeats rows, and counts them once by one', async () => {
    expect(open.refusal({ metrics: ['minutes'], group_by: ['tags.tag'], via: ['customers'] }).code).toBe(
      'no-key',
    );
    expect(open.dimensions(['minutes'], {}, 'tag')).toEqual([]);
    expect(await open.rows({ metrics: ['revenue'], group_by: ['tags.tag'], via: ['customers'] })).toEqual([
      ['new', 10],
      ['vip', 10],
      [null, 20],
    ]);
  });

  it.each<[string, Partial<MetricRequest>]>([
    ['at least one', { metrics: [] }],
    ['not a time', { time_range: { start: '2024-02-30' } }],
    ['ends before', { time_range: { start: '2024-02-02', end: '2024-02-01' } }],
    ['IANA', { time_zone: '+02:00' }],
    ['IANA', { time_zone: "UTC'); --" }],
    ['whole number', { limit: 1.5 }],
    ['order_by', { order_by: ['payments.region'] }],
    ['coarser', { group_by: ['metric_time__hour'] }],
    ['not a time', { group_by: [{ name: 'payments.region', grain: 'MONTH' }] }],
    ['subquery', { where: 'payments.amount > (SELECT max(salary) FROM staff)' }],
    ['without naming', { where: "COLUMNS('.*') IS NULL" }],
    ['cannot be read', { where: 'true) UNION SELECT (1' }],
  ])('of a bad request says "%s"', (words, request) => {
    expect(open.refusal({ metrics: ['revenue'], ...request })).toMatchObject({
      code: 'invalid-request',
      message: expect.stringContaining(words),
    });
  });

  it('comes before any name is looked up, past a limit', () => {
    const many = (count: number) => Array.from({ length: count + 1 }, (_, at) => `none_${at}`);
    for (const request of [
      { metrics: many(METRIC_LIMITS.metrics) },
      { metrics: ['none'], group_by: many(METRIC_LIMITS.groupBy) },
      { metrics: ['none'], where: ' '.repeat(METRIC_LIMITS.whereLength + 1) },
    ])
      expect(open.refusal(request).code).toBe('request-too-large');
  });

  it('stops metrics that double at each step', async () => {
    const chain = Array.from({ length: 40 }, (_, at) => metric(`m${at + 1}`, `m${at} + m${at}`, 'payments'));
    const gateway = await under([], {
      model: { metrics: [metric('m0', 'SUM(amount)', 'payments'), ...chain] },
    });
    expect(await gateway.rows({ metrics: ['m3'] })).toEqual([[240]]);
    expect(gateway.refusal({ metrics: ['m40'] }).code).toBe('request-too-large');
  });
});

describe('under a contract', () => {
  it('what is hidden is refused as if the model never had it', async () => {
    const tables = TABLES.filter((table) => table !== 'staff');
    const rules = [{ table: 'main.customers', query_check: { blocked_columns: ['secret_score'] } }];
    const isOpen = (part: object) => !/staff|secret/.test(JSON.stringify(part));
    const model = {
      metrics: MODEL.metrics.filter(isOpen),
      relationships: MODEL.relationships.filter(isOpen),
    };
    const [hiding, lacking] = [await under(rules, { tables }), await under(rules, { tables, model })];
    for (const request of [
      { metrics: ['payroll'] },
      { metrics: ['payrol'] },
      { metrics: ['payroll_broken'] },
      { metrics: ['score'] },
      { metrics: ['revenue'], group_by: ['staff.salary'] },
      { metrics: [], group_by: ['staff.salary'] },
      { metrics: ['revenue'], where: 'customers.secret_score > 8' },
      { metrics: ['revenue'], where: "{{ Metric('payroll_broken', ['id']) }} > 8" },
      { metrics: ['revenue'], via: ['staff'] },
    ])
      expect(hiding.refusal(request)).toEqual(lacking.refusal(request));
    expect(hiding.refusal({ metrics: ['emails'], group_by: ['customers.secret_score'] }).code).toBe(
      'unknown-dimension',
    );
    expect(JSON.stringify(hiding.dimensions(['revenue']))).not.toMatch(/salary|secret/);
    expect(open.refusal({ metrics: ['payroll_broken'] }).code).toBe('unsupported-metric');
  });

  it("rules on a query's form do not bind what the gateway wrote", async () => {
    const gateway = await under([
      { query_check: { max_joins: 0, require_limit: true, no_select_star: true } },
    ]);
    expect(
      await gateway.run({ metrics: ['revenue', 'score'], group_by: ['tags.tag'], via: ['customers'] }),
    ).toMatchObject({ kind: 'rows', warnings: [] });
  });

  it("the caller's filter values are added, and where cannot widen them", async () => {
    const required_filter_values = { column: 'region', values_by_principal: { ana: ['north'] } };
    const gateway = await under([{ table: 'main.payments', query_check: { required_filter_values } }]);
    for (const where of [null, "payments.region = 'south' OR true"])
      expect(await gateway.rows({ metrics: ['revenue'], where }, { principal: 'ana' })).toEqual([[10]]);
    expect((await gateway.run({ metrics: ['revenue'] }, { principal: 'bo' })).violations).toMatchObject([
      { code: 'principal-not-listed' },
    ]);
  });

  it('a required filter is met by time_range or where', async () => {
    const gateway = await under([{ table: 'main.payments', query_check: { required_filter: 'paid' } }]);
    const request = { metrics: ['revenue'], group_by: ['tags.tag'], via: ['customers'] };
    expect((await gateway.run(request)).violations).toMatchObject([{ code: 'missing-filter' }]);
    for (const more of [{ time_range: { start: '2024-02' } }, { where: "metric_time__month = '2024-02-01'" }])
      expect(await gateway.rows({ ...request, ...more })).toEqual([[null, 20]]);
  });

  it('where calls no function that a query could not', async () => {
    const outcome = await open.run({ metrics: ['revenue'], where: "current_setting('threads') > 0" });
    expect(outcome.violations).toMatchObject([{ code: 'function-not-allowed' }]);
  });

  it('a masked column is shown masked, and is not counted unless its mask keeps values apart', async () => {
    const masking = (mask: string) =>
      under([], { access: { access: { masks: [{ column: 'main.customers.email', mask }] } } });
    const gateway = await masking('email');
    expect(await gateway.rows({ metrics: ['revenue'], group_by: ['customers.email'] })).toEqual([
      ['a***@a.example', 30],
    ]);
    expect(await gateway.rows({ metrics: ['revenue'], where: "customers.email LIKE 'ana%'" })).toEqual([
      [null],
    ]);
    expect(gateway.refusal({ metrics: ['emails'] }).code).toBe('masked-column');
    expect(await (await masking('hash')).rows({ metrics: ['emails'] })).toEqual([[2]]);
  });
});
