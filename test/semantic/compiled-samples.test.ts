// Every metric of the real models is compiled, and run by an engine on empty tables.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { canonicalContract } from '../../src/contract/digest.js';
import { parseContract } from '../../src/contract/load.js';
import { MetricRefusal } from '../../src/metrics/index.js';
import { loadSemanticSource, type SourceType } from '../../src/semantic/load.js';
import { print } from '../../src/sql/print/print.js';
import { type Asking, asking, databaseWith, ENGINES } from '../metrics/support/asking.js';
import { describeWith, sharedData, sharedPath } from '../support/needs.js';

const JAFFLE = `
CREATE TABLE public.order_items (order_item_id TEXT, order_id TEXT, product_id TEXT, ordered_at TIMESTAMP, is_food_item BOOLEAN, is_drink_item BOOLEAN, product_price NUMERIC);
CREATE TABLE public.products (product_id TEXT, product_name TEXT);
CREATE TABLE public.customers (customer_id TEXT, customer_type TEXT, first_ordered_at TIMESTAMP, count_lifetime_orders INT, lifetime_spend_pretax NUMERIC);
CREATE TABLE public.orders (order_id TEXT, location_id TEXT, customer_id TEXT, ordered_at TIMESTAMP, order_total NUMERIC, is_food_order BOOLEAN, is_drink_order BOOLEAN, customer_order_number INT, order_cost NUMERIC);
CREATE TABLE public.metricflow_time_spine (date_day DATE);`;

const read = (...path: string[]) => readFileSync(sharedPath(...path), 'utf8');
const tablesIn = (sql: string, schema: string) =>
  (sql.match(/create table[^;]*;/gi) ?? [])
    .join('')
    .replace(/create table (?:main\.)?/gi, `$&${schema}.`)
    .replaceAll('main.main.', 'main.');

const setup =
  () => `CREATE SCHEMA IF NOT EXISTS main; CREATE SCHEMA IF NOT EXISTS public; CREATE SCHEMA tpch; ${JAFFLE}
  ${tablesIn(read('metric-cases', 'data.sql'), 'main')}
  ALTER TABLE main.fct_bookings ADD COLUMN booking_paid_at TIMESTAMP;
  ${tablesIn(read('corpora', 'schemas', 'tpch.sql'), 'tpch')}
  ${tablesIn(read('corpora', 'schemas', 'tpcds.sql'), 'public')}`;

const APPROXIMATE = { approximate_discrete_booking_value_p99: 'approximate' };
// DuckDB has it, and PostgreSQL does not.
const DUCKDB_ONLY = 'approximate_continuous_booking_value_p99';

// The count of metrics, and a word of the reason for each that is refused.
const SOURCES: [SourceType, string, number, Record<string, string>][] = [
  ['dbt', 'dbt/jaffle-shop', 19, {}],
  ['dbt', 'dbt/metricflow-simple', 120, APPROXIMATE],
  ['dbt', 'dbt/metricflow-measure-free', 59, { ...APPROXIMATE, active_listings: 'metric_time' }],
  ['cube', 'cube/tpch-workshop', 19, {}],
  ['cube', 'cube/multi-stage', 31, {}],
  ['ossie', 'ossie/tpcds_semantic_model.yaml', 5, {}],
];

const contractOf = (type: SourceType, path: string) => ({
  name: 'samples',
  semantic: {
    source: { type, path: sharedPath('samples', path) },
    allowed_tables: ['main', 'public', 'tpch'].map((schema) => ({ schema, tables: ['*'] })),
  },
});

/** By month where it has a time, else in total, else by the switch that it depends on. */
function requestFor(model: Asking, metric: string) {
  const requests = [
    { metrics: [metric], group_by: ['metric_time__month'] },
    { metrics: [metric] },
    { metrics: [metric], group_by: ['metric_time__month', 'performance_view.rolling_window'] },
  ];
  return requests.find((request) => {
    try {
      return model.compile(request);
    } catch (error) {
      if (error instanceof MetricRefusal) return false;
      throw error;
    }
  });
}

for (const [engine, needs] of ENGINES.slice(0, 2))
  describeWith(
    [...needs, ...['samples', 'corpora', 'metric-cases'].map((name) => sharedData(name))],
    `real models on ${engine}`,
    () => {
      let database: Awaited<ReturnType<typeof databaseWith>>;
      beforeAll(async () => {
        database = await databaseWith(engine, setup());
      }, 60_000);
      afterAll(() => database.close());

      it.each(SOURCES)(
        '%s: %s runs, and so does its frozen contract',
        async (type, path, count, refused) => {
          const contract = contractOf(type, path);
          const { metrics } = (await loadSemanticSource(contract.semantic.source)).model;
          const model = await asking(database, contract);
          const frozen = await asking(database, JSON.parse(await canonicalContract(parseContract(contract))));
          const reasons: Record<string, string> = {};
          for (const { name } of metrics) {
            const request = requestFor(model, name);
            if (!request) {
              reasons[name] = model.refusal({ metrics: [name] }).message;
              expect(frozen.refusal({ metrics: [name] }).message).toBe(reasons[name]);
              continue;
            }
            expect.soft(await model.run(request), name).toMatchObject({ kind: 'rows' });
            expect(print(frozen.compile(request).query, engine)).toBe(
              print(model.compile(request).query, engine),
            );
          }
          const expected = {
            ...refused,
            ...(engine !== 'duckdb' && path.includes('metricflow') && { [DUCKDB_ONLY]: 'approximate' }),
          };
          expect(metrics).toHaveLength(count);
          expect(reasons).toEqual(
            Object.fromEntries(
              Object.entries(expected).map(([name, word]) => [name, expect.stringContaining(word)]),
            ),
          );
        },
        60_000,
      );
    },
  );
