// A semantic manifest, written briefly.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/scratch.js';

export const entity = (name: string, type: string, expr = `${name}_id`) => ({ name, type, expr });
export const label = (name: string) => ({ name, type: 'categorical' });
export const time = (
  name: string,
  grain = 'day',
  more: { is_partition?: boolean; validity_params?: object } = {},
) => ({
  name,
  type: 'time',
  is_partition: more.is_partition,
  type_params: { time_granularity: grain, validity_params: more.validity_params },
});

export const simple = (name: string, measure: object = {}, filter?: string) => ({
  name,
  type: 'simple',
  type_params: { measure: { name, ...measure } },
  filter: filter && { where_filters: [{ where_sql_template: filter }] },
});

export const derived = (name: string, expr: string, ...metrics: object[]) => ({
  name,
  type: 'derived',
  type_params: { expr, metrics },
});

export const cumulative = (name: string, measure: string, params: object) => ({
  name,
  type: 'cumulative',
  type_params: { measure: { name: measure }, cumulative_type_params: params },
});

/** `models` are by the names of their tables. */
export function dbtSource(schema: string, models: Record<string, object>, metrics: object[]) {
  const path = join(scratchFolder(), 'semantic_manifest.json');
  const semantic_models = Object.entries(models).map(([name, model]) => ({
    name,
    node_relation: { alias: name, schema_name: schema, relation_name: `${schema}.${name}` },
    defaults: { agg_time_dimension: 'ds' },
    ...model,
  }));
  writeFileSync(path, JSON.stringify({ semantic_models, metrics, project_configuration: {} }));
  return { type: 'dbt', path };
}
