import { afterAll, beforeAll, expect, it } from 'vitest';
import { describeWith } from '../support/needs.js';
import { type Asking, asking, databaseWith, ENGINES } from './support/asking.js';
import { cumulative, dbtSource, derived, entity, label, simple, time } from './support/dbt-project.js';

const hoursFromNow = (hours: number) =>
  new Date(Date.now() + hours * 3_600_000).toISOString().slice(0, 19).replace('T', ' ');

const setup = (zoned: string, utc: string) => `
CREATE TABLE sales (sale_id INTEGER, ds DATE, shop_id INTEGER, account_id INTEGER, amount INTEGER, channel VARCHAR(9));
INSERT INTO sales VALUES
  (1, '2024-01-30', 1, 1, 1, 'web'), (2, '2024-01-31', 1, 1, 2, 'till'), (3, '2024-02-01', 1, 1, 4, 'web'),
  (4, '2024-02-29', 2, 2, 8, 'web'), (5, '2024-03-31', 1, 2, 16, 'till'), (6, NULL, 3, NULL, 32, 'web');
CREATE TABLE shops (shop_id INTEGER, owner_id INTEGER, size VARCHAR(9), valid_from DATE, valid_to DATE);
INSERT INTO shops VALUES
  (1, 1, 'small', '2020-01-01', '2024-02-01'), (1, 2, 'large', '2024-02-01', NULL), (2, 1, 'small', '2024-03-01', NULL);
CREATE TABLE owners (owner_id INTEGER, city VARCHAR(9));
INSERT INTO owners VALUES (1, 'Oslo'), (2, 'Rome');
CREATE TABLE accounts (account_id INTEGER, ds DATE, plan VARCHAR(9));
INSERT INTO accounts VALUES (1, '2024-01-30', 'free'), (1, '2024-01-31', 'paid'), (1, '2024-02-01', 'paid'), (2, '2024-02-29', 'free');
CREATE TABLE clicks (ds ${zoned} NULL);
INSERT INTO clicks VALUES ('2024-03-10 04:30:00${utc}'), ('2024-03-10 05:30:00${utc}'), ('2024-03-11 04:30:00${utc}');
CREATE TABLE pings (ds ${zoned} NULL);
INSERT INTO pings VALUES ${[-5, 5].map((hours) => `('${hoursFromNow(hours)}${utc}')`)};`;

const MODELS = {
  sales: {
    entities: [entity('sale', 'primary'), entity('shop', 'foreign'), entity('account', 'foreign')],
    dimensions: [time('ds', 'day', { is_partition: true }), label('channel')],
    measures: [
      { name: 'revenue', agg: 'sum', expr: 'amount' },
      {
        name: 'latest',
        agg: 'sum',
        expr: 'amount',
        non_additive_dimension: { name: 'ds', window_choice: 'max' },
      },
    ],
  },
  shops: {
    entities: [entity('shop', 'natural'), entity('owner', 'foreign')],
    dimensions: [
      label('size'),
      time('valid_from', 'day', { validity_params: { is_start: true } }),
      time('valid_to', 'day', { validity_params: { is_end: true } }),
    ],
  },
  owners: { entities: [entity('owner', 'primary')], dimensions: [label('city')] },
  accounts: {
    entities: [entity('account', 'primary')],
    dimensions: [time('ds', 'day', { is_partition: true }), label('plan')],
  },
  pings: {
    primary_entity: 'ping',
    dimensions: [time('ds', 'second')],
    measures: [{ name: 'pings', agg: 'count', expr: '1' }],
  },
  clicks: {
    primary_entity: 'click',
    dimensions: [time('ds', 'second')],
    measures: [{ name: 'clicks', agg: 'count', expr: '1' }],
  },
};

const A_MONTH = { count: 1, granularity: 'month' };
const METRICS = [
  simple('revenue'),
  simple('clicks'),
  simple('pings'),
  simple('latest'),
  simple('every_day', { name: 'revenue', join_to_timespine: true, fill_nulls_with: 0 }),
  simple('at_till', { name: 'revenue' }, "{{ Dimension('sale__channel') }} = 'till'"),
  derived('last_month', 'earlier', { name: 'revenue', alias: 'earlier', offset_window: A_MONTH }),
  derived('till_share', 'at_till / revenue', { name: 'at_till' }, { name: 'revenue' }),
  derived('till_or_zero', 'coalesce(at_till, 0)', { name: 'at_till' }),
  cumulative('two_days', 'revenue', { window: { count: 2, granularity: 'day' } }),
  cumulative('so_far', 'revenue', { period_agg: 'last' }),
];

const ZONED = { duckdb: 'TIMESTAMPTZ', postgres: 'TIMESTAMPTZ', sqlite: 'TIMESTAMPTZ', mysql: 'TIMESTAMP' };

for (const [engine, needs] of ENGINES)
  describeWith(needs, `metrics on ${engine}`, () => {
    let close: () => Promise<void>;
    let gateway: Asking;
    beforeAll(async () => {
      const sql =
        engine === 'mysql'
          ? `SET time_zone = '+00:00'; ${setup(ZONED.mysql, '')}`
          : setup(ZONED[engine], '+00:00');
      const database = await databaseWith(engine, sql);
      const { schema } = database;
      close = database.close;
      const source = dbtSource(schema, MODELS, METRICS);
      gateway = await asking(database, { semantic: { source, allowed_tables: [{ schema, tables: ['*'] }] } });
    });
    afterAll(() => close());
    const ask = (metrics: string, groups: string, more: object = {}) =>
      gateway.rows({ metrics: metrics.split(' '), group_by: groups.split(' ').filter(Boolean), ...more });
    const lines = async (...request: Parameters<typeof ask>) =>
      (await ask(...request)).map((row) => row.map(String).join(' '));

    it('take the version of a changing dimension that held at the time, also on the way to another', async () => {
      expect(await lines('revenue', 'shop__size')).toEqual(['large 20', 'small 3', 'null 40']);
      expect(await lines('revenue', 'shop__owner__city')).toEqual(['Oslo 3', 'Rome 20', 'null 40']);
    });

    it('join partitions by their day', async () => {
      expect(await lines('revenue', 'account__plan')).toEqual(['free 9', 'paid 6', 'null 48']);
    });

    it('compare a month with the whole month before, however the time is narrowed', async () => {
      const expected = ['2024-02-01 12 3', '2024-03-01 16 12'];
      const request = ['revenue last_month', 'metric_time__month'] as const;
      expect(await lines(...request)).toEqual([
        '2024-01-01 3 null',
        ...expected,
        '2024-04-01 null 16',
        'null 32 null',
      ]);
      expect(await lines(...request, { time_range: { start: '2024-02-10', end: '2024-03' } })).toEqual(
        expected,
      );
      expect(
        await lines(...request, { where: "metric_time__day BETWEEN '2024-02-01' AND '2024-03-31'" }),
      ).toEqual(expected);
      expect(await lines('last_month', '', { time_range: { start: '2024-02', end: '2024-02' } })).toEqual([
        '3',
      ]);
    });

    it("read a month's end from each day that a shorter month lacks", async () => {
      expect(
        await lines('last_month', 'metric_time', { time_range: { start: '2024-03-02', end: '2024-04-30' } }),
      ).toEqual(['2024-03-29 8', '2024-03-30 8', '2024-03-31 8']);
    });

    it('keep the fraction of a quotient of integers', async () => {
      expect(await ask('till_share', '')).toEqual([[Number((18 / 63).toPrecision(12))]]);
    });

    it('have no value for a group that only another metric has', async () => {
      expect(await lines('till_or_zero revenue', 'sale__channel')).toEqual(['till 18 18', 'web null 45']);
    });

    it('make a calendar of any length', async () => {
      const rows = await ask('every_day', 'metric_time', { time_range: { start: '2020', end: '2024' } });
      expect([rows.length, rows[0], rows.at(-1)]).toEqual([1827, ['2020-01-01', 0], ['2024-12-31', 0]]);
      expect(await ask('every_day', 'metric_time__week')).toHaveLength(9);
      expect(await lines('so_far', 'metric_time__month')).toEqual([
        '2024-01-01 3',
        '2024-02-01 15',
        '2024-03-01 31',
      ]);
    });

    it("test a window's output day in a filter that also tests its rows", async () => {
      const where = "metric_time = '2024-02-01' OR sale__channel = 'none'";
      expect(await lines('two_days', 'metric_time', { where })).toEqual(['2024-02-01 6']);
    });

    it('compare a day with a written time as a time, in any spelling', async () => {
      for (const [where, total] of [
        ["metric_time >= '2024-01-31 00:00:01'", 28],
        ["'2024-01-31T00:00:00' >= metric_time", 3],
        ["metric_time__month = '2024-02-01'", 12],
        ["metric_time__month = '2024-02-02'", null],
        ["metric_time NOT IN ('2024-1-30', '2024-02-29')", 22],
        ["metric_time <= '9999-12-31'", 31],
        ["metric_time__quarter <> '2024-01-01' OR metric_time IS NULL", 32],
      ] as const)
        expect([where, await ask('revenue', '', { where })]).toEqual([where, [[total]]]);
    });

    it('begin days where the zone does, across a change of its clocks', async () => {
      const time_zone = 'America/New_York';
      expect(await lines('clicks', 'metric_time')).toEqual(['2024-03-10 2', '2024-03-11 1']);
      expect(await lines('clicks', 'metric_time__hour', { time_zone })).toEqual([
        '2024-03-09T23:00:00 1',
        '2024-03-10T00:00:00 1',
        '2024-03-11T00:00:00 1',
      ]);
      expect(
        await lines('clicks', '', { time_zone, time_range: { start: '2024-03-10', end: '2024-03-10' } }),
      ).toEqual(['1']);
      expect(await lines('clicks', '', { time_zone, where: "click__ds >= '2024-03-10T05:00:00Z'" })).toEqual([
        '2',
      ]);
      expect(await lines('revenue', 'metric_time', { time_zone, limit: 1 })).toEqual(['2024-01-30 1']);
    });

    it("read the clock in the request's zone, as they do the times that it is compared with", async () => {
      for (const time_zone of ['Etc/GMT-14', 'Etc/GMT+12'])
        expect(await lines('pings', '', { time_zone, where: 'ping__ds < current_timestamp' })).toEqual(['1']);
      // It is about noon there, so both fall on its today.
      const noon = new Date().getUTCHours() - 12;
      const time_zone = `Etc/GMT${noon < 0 ? '' : '+'}${noon}`;
      expect(await lines('pings', '', { time_zone, where: 'metric_time = current_date' })).toEqual(['2']);
    });

    it.runIf(engine === 'postgres' || engine === 'duckdb')('move a time to the zone only once', async () => {
      const time_zone = 'America/New_York';
      const where = "click__ds >= TIMESTAMPTZ '2024-03-10 05:00:00+00'";
      expect(await lines('clicks', '', { time_zone, where })).toEqual(['2']);
      expect(
        gateway.refusal({
          metrics: ['clicks'],
          time_zone,
          where: "click__ds AT TIME ZONE 'UTC' >= '2024-03-10'",
        }).message,
      ).toContain('already on the clocks of America/New_York');
    });

    it('give a short window for each day that has a row in it, and none for rows with no time', async () => {
      expect(await lines('two_days', 'metric_time')).toEqual([
        '2024-01-30 1',
        '2024-01-31 3',
        '2024-02-01 6',
        '2024-02-02 4',
        '2024-02-29 8',
        '2024-03-01 8',
        '2024-03-31 16',
        '2024-04-01 16',
      ]);
    });

    it('take the last day of each period for a balance', async () => {
      expect(await lines('latest', 'metric_time__month')).toEqual([
        '2024-01-01 2',
        '2024-02-01 8',
        '2024-03-01 16',
      ]);
    });

    it('put NULL last, whichever way they are ordered', async () => {
      const order = async (name: string) =>
        (await lines('at_till revenue', 'shop', { order_by: [name] })).map((line) => line[0]);
      expect([await order('-at_till'), await order('at_till'), await order('-shop')]).toEqual([
        ['1', '2', '3'],
        ['1', '2', '3'],
        ['3', '2', '1'],
      ]);
    });
  });
