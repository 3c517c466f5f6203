import { expect, it, onTestFinished } from 'vitest';
import { asking, databaseWith } from '../metrics/support/asking.js';
import { describeCases } from '../metrics/support/cases.js';
import { dbtSource, entity, label, simple, time } from '../metrics/support/dbt-project.js';
import { onTrino } from '../support/local-trino.js';
import { LONG } from '../support/long-run.js';
import { describeWith } from '../support/needs.js';
import { trinoServer, trinoUrl } from '../support/servers.js';

describeCases('trino', [trinoServer], LONG ? 1 : 16);

const VISITS = `CREATE TABLE visits (nation_id, happened) AS VALUES
  (BIGINT '2', TIMESTAMP '2024-01-31 23:30:00 America/Sao_Paulo'), (2, TIMESTAMP '2024-01-15 00:00:00 UTC'), (3, NULL)`;

async function open(source: (schema: string) => object, schemas: string[]) {
  const database = await databaseWith('trino', VISITS);
  onTestFinished(() => database.close());
  const allowed_tables = [database.schema, ...schemas].map((schema) => ({ schema, tables: ['*'] }));
  return asking(database, { semantic: { source: source(database.schema), allowed_tables } });
}

const yaml = (schema: string) => ({
  type: 'yaml',
  inline: {
    metrics: [
      { name: 'seen', sql_expression: 'COUNT(*)', source_model: `${schema}.visits`, time_column: 'happened' },
    ],
    relationships: [
      { from: `${schema}.visits.nation_id`, to: 'tpch.tiny.nation.n_nationkey', type: 'many_to_one' },
    ],
  },
});

const dbt = () =>
  dbtSource(
    'tiny',
    {
      nation: {
        entities: [entity('nation', 'primary', 'n_nationkey')],
        dimensions: [label('n_name'), { ...time('ds'), expr: "DATE '2024-01-01'" }],
        measures: [{ name: 'nations', agg: 'sum', expr: '1' }],
      },
    },
    [simple('nations')],
  );

describeWith([trinoServer], "metrics across Trino's catalogs", () => {
  it('join two of them, and begin a month in the zone that is asked for', async () => {
    const { rows } = await open(yaml, ['tpch.tiny']);
    expect(await rows({ metrics: ['seen'], group_by: ['nation.n_name'] })).toEqual([
      ['BRAZIL', 2],
      ['CANADA', 1],
    ]);
    const byMonth = { metrics: ['seen'], group_by: ['metric_time__month'] };
    expect(await rows(byMonth)).toEqual([
      ['2024-01-01', 1],
      ['2024-02-01', 1],
      [null, 1],
    ]);
    expect(await rows({ ...byMonth, time_zone: 'America/Sao_Paulo' })).toEqual([
      ['2024-01-01', 2],
      [null, 1],
    ]);
  });

  it("find a dbt model's table in the one that has it, and refuse to choose between two", async () => {
    expect(await (await open(dbt, ['tpch.tiny'])).rows({ metrics: ['nations'] })).toEqual([[25]]);
    await onTrino(trinoUrl('memory'), 'CREATE SCHEMA IF NOT EXISTS tiny');
    await onTrino(
      trinoUrl('memory/tiny'),
      "CREATE TABLE IF NOT EXISTS nation AS SELECT 1 n_nationkey, 'x' n_name",
    );
    const both = ['tpch.tiny', 'tiny'];
    const torn = await open(dbt, both);
    expect(torn.refusal({ metrics: ['nations'] }).code).toBe('unknown-metric');
    expect(torn.warnings().join()).toMatch(/memory.tiny.nation or tpch.tiny.nation/);
    const named = await (await open(yaml, both)).rows({ metrics: ['seen'], group_by: ['nation.n_name'] });
    expect(named[0]).toEqual(['BRAZIL', 2]);
  });
});
