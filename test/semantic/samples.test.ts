import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { yamlFromValue } from '../../src/common/yaml/index.js';
import { loadSemanticSource, type SourceType } from '../../src/semantic/load.js';
import { snapshotOf } from '../../src/semantic/snapshot.js';
import { countersign } from '../support/cli.js';
import { describeWith, sharedData, sharedPath } from '../support/needs.js';
import { inspect } from './helpers.js';

const load = (type: SourceType, path: string) =>
  loadSemanticSource({ type, path: sharedPath('samples', path) });
const sample = async (type: SourceType, path: string) => inspect(await load(type, path));

// The counts are of metrics, tables and relationships.
const SOURCES: [SourceType, string, number[]][] = [
  // 4 joins on entities and 3 tests, one of which repeats an entity's join.
  ['dbt', 'dbt/jaffle-shop', [19, 13, 6]],
  ['dbt', 'dbt/jaffle-shop/manifest.json', [19, 13, 6]],
  ['dbt', 'dbt/jaffle-shop/semantic_manifest.json', [19, 6, 4]],
  // listing: 2 foreign x 2 unique + 1 between the unique. user: 7 x 3 + 3.
  ['dbt', 'dbt/metricflow-simple', [120, 12, 29]],
  // 13 models on 10 tables. listing: 2 x 2 + 1. user: 5 x 3 + 3.
  ['dbt', 'dbt/metricflow-measure-free', [59, 10, 23]],
  // A count in each of 12 cubes, and 7 other measures. TPC-H has 9 single-column foreign keys.
  ['cube', 'cube/tpch-workshop', [19, 8, 9]],
  ['cube', 'cube/multi-stage', [31, 0, 1]],
  ['ossie', 'ossie/tpcds_osi.yaml', [5, 5, 4]],
  ['ossie', 'ossie/tpcds_semantic_model.yaml', [5, 5, 4]],
  ['ossie', 'ossie/fixtureB_ossie.yaml', [2, 2, 1]],
  ['ossie', 'data-contracts/sources/sample_ossie_model.yml', [4, 5, 5]],
  ['ossie', 'data-contracts/sources/sample_ossie_multi_model.yml', [2, 2, 0]],
  ['dbt', 'data-contracts/sources/sample_dbt_manifest.json', [1, 1, 0]],
  ['dbt', 'data-contracts/sources/sample_dbt_manifest_with_relationships.json', [0, 4, 3]],
  ['cube', 'data-contracts/sources/sample_cube_schema.yml', [1, 1, 0]],
  ['cube', 'data-contracts/sources/sample_cube_schema_with_joins.yml', [2, 4, 4]],
  ['yaml', 'data-contracts/sources/relationships_checker.yml', [0, 0, 3]],
  ['yaml', 'data-contracts/revenue_agent/semantic.yml', [4, 3, 2]],
  ['yaml', 'data-contracts/growth_agent/semantic.yml', [6, 0, 3]],
];

describeWith([sharedData('samples')], 'real semantic files', () => {
  it.each(SOURCES)('%s: %s imports, and its snapshot loads as the same model', async (type, path, counts) => {
    const loaded = await load(type, path);
    expect(inspect(loaded).counts).toEqual(counts);
    for (const { sql_expression } of loaded.model.metrics)
      expect(sql_expression).toMatch(/^[^{}]*[A-Z]{3,}\([^{}]*$/);
    const thawed = await loadSemanticSource({
      type: 'yaml',
      inline: yamlFromValue(snapshotOf(loaded.model), 'frozen'),
    });
    expect(thawed.model).toEqual(loaded.model);
  });

  it.each<[SourceType, string, RegExp]>([
    ['ossie', 'ossie/flights.yaml', /not a semantic model: it is an ontology/],
    ['ossie', 'ossie/osi-schema.json', /not a semantic model/],
    ['dbt', 'dbt/jaffle-shop/models', /dbt parse/],
    ['dbt', 'dbt/jaffle-shop/models/orders.yml', /dbt parse/],
    ['yaml', 'dbt/jaffle-shop/models/orders.yml', /type dbt/],
    ['yaml', 'dbt/jaffle-shop/manifest.json', /type dbt/],
    ['yaml', 'ossie/tpcds_osi.yaml', /type ossie/],
    ['yaml', 'ossie/flights.yaml', /not a semantic model/],
    ['yaml', 'odcs/full-example.odcs.yaml', /ODCS/],
    ['yaml', 'data-contracts/revenue_agent/contract.yml', /a contract/],
    ['yaml', 'data-contracts/revenue_agent/verified_examples.yml', /not a semantic model/],
    ['cube', 'ossie/tpcds_osi.yaml', /not a Cube model/],
  ])('%s: %s is refused with its cause', async (type, path, cause) => {
    await expect(load(type, path)).rejects.toThrow(cause);
  });

  it('reads each Cube file alone', async () => {
    const files = readdirSync(sharedPath('samples', 'cube'), { recursive: true, encoding: 'utf8' }).filter(
      (file) => file.endsWith('.yml'),
    );
    expect(files).toHaveLength(16);
    for (const file of files) {
      const { metrics, warnings } = await sample('cube', `cube/${file}`);
      expect(metrics.length + warnings.length, file).toBeGreaterThan(0);
    }
  });

  it('keeps aggregations, filters and identities in the jaffle shop', async () => {
    const shop = await sample('dbt', 'dbt/jaffle-shop');
    expect(shop.metric('revenue')).toMatchObject({
      sql_expression: 'SUM(product_price)',
      source_model: 'public.order_items',
    });
    expect(shop.metric('large_orders')).toMatchObject({
      sql_expression: 'SUM(CASE WHEN order_total >= 20 THEN 1 END)',
      filters: ['order_total >= 20'],
    });
    expect(shop.identity('food_revenue_pct')).toEqual(['ratio', 'food_revenue', 'revenue']);
    expect(shop.identity('order_gross_profit')).toEqual(['difference', 'revenue', 'order_cost']);
    expect(shop.identity('revenue_growth_mom')).toEqual([]);
    expect(shop.joins).toContain('public.orders.customer_id many_to_one public.customers.customer_id');
    expect(shop.joins).toContain('public.orders.customer_id many_to_one public.stg_customers.customer_id');
    for (const name of ['revenue_growth_mom', 'cumulative_revenue'])
      expect(shop.metric(name).notes).not.toEqual([]);
    expect(shop.warnings.join()).toContain('tax_paid');
  });

  it.each(['simple', 'measure-free'])(
    'reads MetricFlow alike with and without measures: %s',
    async (form) => {
      const flow = await sample('dbt', `dbt/metricflow-${form}`);
      expect(flow.sql('bookers')).toBe('COUNT(DISTINCT guest_id)');
      expect(flow.sql('discrete_booking_value_p99')).toBe(
        'PERCENTILE_DISC(0.99) WITHIN GROUP (ORDER BY booking_value)',
      );
      expect(flow.sql('revenue_mtd')).toMatch(/^SUM\(revenue\) .*start of the month/);
      expect(flow.identity('bookings_per_booker')).toEqual(['ratio', 'bookings', 'bookers']);
      expect(flow.identity('instant_booking_value_ratio')).toEqual([]);
      expect(flow.metric('lux_booking_fraction_of_max_value').other_tables).toEqual([
        'main.dim_listings_latest',
      ]);
      expect(flow.joins).toContain(
        'main.fct_bookings.listing_id many_to_one main.dim_listings_latest.listing_id',
      );
    },
  );

  it('reads the Cube workshop past its Jinja', async () => {
    const tpch = await sample('cube', 'cube/tpch-workshop');
    expect(tpch.sql('average_order_value')).toBe('SUM(o_totalprice) / COUNT(*)');
    expect(tpch.identity('average_order_value')).toEqual(['ratio', 'total_revenue', 'orders.count']);
    expect(tpch.metric('supplier_nations.count').source_model).toBe('tpch.nation');
    expect(tpch.metric('orders.count').aliases).toContain('sales.orders_count');
    expect(tpch.joins).toContain('tpch.orders.o_custkey many_to_one tpch.customer.c_custkey');
    expect(tpch.tables[0]?.columns.map(({ name }) => name)).toContain('c_mktsegment');
    expect(tpch.warnings.join()).toContain('customers.phone');
  });

  it('keeps stages and a composite join in the multi-stage cubes', async () => {
    const cubes = await sample('cube', 'cube/multi-stage');
    expect(cubes.sql('prev_r3_amount')).toMatch(/trailing 3 month.*3 month earlier/);
    expect(cubes.identity('share_r3')).toEqual(['ratio', 'numerator_r3_new', 'denominator_r3_new']);
    expect(cubes.relationships[0]?.to.columns).toEqual(['account', 'product', 'sale_date']);
    expect(cubes.warnings.filter((warning) => warning.includes('1 = 1'))).toHaveLength(2);
  });

  it('reads Ossie cardinalities, governance and extras', async () => {
    const retail = await sample('ossie', 'data-contracts/sources/sample_ossie_model.yml');
    expect(retail.relationships.map(({ type }) => type)).toEqual([
      'many_to_one',
      'one_to_one',
      'one_to_many',
      'many_to_one',
      'one_to_one',
    ]);
    expect(retail.relationships[4]?.from.columns).toEqual(['ss_item_sk', 'ss_ticket_number']);
    expect(retail.metric('total_sales')).toMatchObject({
      sql_expression: 'SUM(store_sales.ss_ext_sales_price)',
      source_model: 'public.store_sales',
      last_reviewed: '2026-05-01',
      tier: ['gold'],
    });
    expect(retail.identity('total_sales')).toEqual(['sum', 'total_profit', 'total_cost']);
    expect(retail.extras).toMatchObject({
      ossie_ai_context: {
        retail_model: { datasets: { customer: { instructions: 'One row per customer.' } } },
      },
      ossie_custom_extensions: { retail_model: { BROKEN_VENDOR: 'not valid json {' } },
    });
  });

  it('shows an import, a refusal and a prompt on the command line', async () => {
    const [json, text, refused, prompt] = await Promise.all([
      countersign(['semantic', '--type', 'ossie', sharedPath('samples/ossie'), '--json']),
      countersign(['semantic', '--type', 'cube', sharedPath('samples/cube/tpch-workshop')]),
      countersign(['semantic', '--type', 'ossie', sharedPath('samples/ossie/flights.yaml'), '--json']),
      countersign(['prompt', '--contract', sharedPath('samples/data-contracts/revenue_agent/contract.yml')]),
    ]);
    const { metrics, relationships, warnings } = JSON.parse(json.stdout);
    expect(metrics).toHaveLength(7);
    expect(relationships).toHaveLength(5);
    expect(warnings.join()).toContain('flights.yaml');
    expect(text.stdout).toContain('Metrics: 19');
    expect(refused).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('ontology') });
    expect(prompt.stdout).toContain('- analytics.orders');
  }, 60_000);
});
