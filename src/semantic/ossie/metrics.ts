import type { JsonObject } from '../../common/json.js';
import type { MetricDefinition } from '../definitions.js';
import { mapOf, mapsOf, textOf } from '../importing/loose.js';
import { foldName, splitLast } from '../names.js';
import { ModelError } from '../typed/model-error.js';
import type { Governance } from '../yaml/shapes.js';
import { type Dataset, type Datasets, expressionOf } from './datasets.js';
import { vendorData } from './extensions.js';

export interface OssieModel {
  readonly name: string;
  readonly definition: JsonObject;
  readonly datasets: Datasets;
}

/** Throws `ModelError`. */
export function metricOf(
  metric: JsonObject,
  name: string,
  governance: Partial<Governance>,
  model: OssieModel,
  nameOf: (dataset: Dataset) => string,
): MetricDefinition {
  const { sql, isSql } = expressionOf(metric);
  if (sql === '') throw new ModelError('it has no expression');
  const { filters = [], source_model, time_column, notes = [] } = governance;
  const all = [...model.datasets.values()];
  const source = all.filter(({ name, table }) =>
    [name, table].some((each) => each && foldName(each) === foldName(source_model ?? '')),
  );
  const home = (source.length === 1 ? source[0] : undefined) ?? factOf(model);
  // The filter of a Databricks metric view holds for each of its metrics.
  const shared = textOf(mapOf(vendorData(model.definition).DATABRICKS).filter);
  const isBare = time_column && splitLast(time_column)[0] === '';
  const owners = all.filter(({ fields }) => fields.has(foldName(time_column ?? '')));
  const owner = isBare ? (owners.length === 1 ? owners[0] : home) : undefined;
  return {
    kind: 'formula',
    name,
    sql,
    filters: [shared, ...filters].filter(Boolean),
    inputs: [],
    datasets: home ? [nameOf(home)] : [],
    scope: model.name,
    time: time_column ? `${owner ? `${nameOf(owner)}.` : ''}${time_column}` : undefined,
    counts_from_zero: true,
    beyond: isSql
      ? notes.length > 0
        ? `as its notes say (${notes.join(' ')})`
        : undefined
      : 'from an expression that is not SQL',
  };
}

/** The one dataset that no relationship leads to, which a metric that names none is computed over. */
function factOf({ definition, datasets }: OssieModel): Dataset | undefined {
  const targets = new Set(mapsOf(definition.relationships).map(({ to }) => foldName(textOf(to))));
  const roots = [...datasets.values()].filter(({ name }) => !targets.has(foldName(name)));
  return roots.length === 1 ? roots[0] : undefined;
}
