import { whenSet } from '../../common/collections.js';
import type { JsonObject } from '../../common/json.js';
import { withConvention } from '../check-model.js';
import type { Draft } from '../importing/draft.js';
import { mapOf, mapsOf, textOf, textsOf } from '../importing/loose.js';
import type { Metric, SemanticModel } from '../model.js';
import { orNull } from '../sql/tokens.js';
import { type Dataset, definitionOf, tableOf } from './datasets.js';
import { aiContext, type Extension, vendorData } from './extensions.js';
import { metricOf, type OssieModel } from './metrics.js';
import { joinOf, relationshipOf } from './relationships.js';

export interface Written extends OssieModel {
  readonly file: string;
  readonly metrics: readonly JsonObject[];
  readonly extension: Extension;
}

export interface Part extends Omit<SemanticModel, 'extras' | 'definitions'> {
  readonly name: string;
  readonly file: string;
  readonly context: JsonObject;
  readonly vendors: JsonObject;
}

export type Rename = (name: string) => string;

/** What one of the source's models yields. */
export function partOf(model: Written, metricName: Rename, datasetName: Rename, draft: Draft): Part {
  const { name, file, definition, datasets, extension } = model;
  const nameOf = (dataset: Dataset): string => datasetName(dataset.name);
  const listed = [...datasets.values()];
  const joins = mapsOf(definition.relationships);
  const governanceOf = new Map(
    model.metrics.map((metric) => [
      metricName(textOf(metric.name)),
      extension.metrics?.[textOf(metric.name)],
    ]),
  );
  const { metrics } = draft.define(
    {
      naming: 'datasets',
      datasets: listed.map((dataset) => definitionOf(dataset, nameOf(dataset), name)),
      joins: joins.flatMap((join) => orNull(() => joinOf(join, datasets, nameOf)) ?? []),
      views: [],
      time_spines: [],
    },
    model.metrics.map((metric) => {
      const own = metricName(textOf(metric.name));
      return {
        name: own,
        description: textOf(metric.description),
        aliases: textsOf(mapOf(metric.ai_context).synonyms),
        define: () => metricOf(metric, own, governanceOf.get(own) ?? {}, model, nameOf),
      };
    }),
  );
  const governed = (metric: Metric): Metric => {
    // The definition has these already.
    const {
      filters: _filters,
      notes: _notes,
      decompositions = [],
      ...rest
    } = governanceOf.get(metric.name) ?? {};
    const renamed = decompositions.map((each) => ({
      ...each,
      operands: each.operands.map(metricName),
      convention_operand: each.convention_operand && metricName(each.convention_operand),
    }));
    return withConvention(
      { ...metric, ...whenSet({ ...rest, decompositions: renamed }) },
      extension.decomposition_convention,
    );
  };
  const kept = joins.flatMap(
    (join) =>
      draft.attempt(`The relationship "${textOf(join.name)}"`, () => ({
        join,
        read: relationshipOf(join, datasets),
      })) ?? [],
  );
  return {
    name,
    file,
    metrics: metrics.map(governed),
    metric_impacts: extension.metric_impacts.map((each) => ({
      ...each,
      from: metricName(each.from),
      to: metricName(each.to),
    })),
    tables: listed.flatMap(
      (dataset) => draft.attempt(`The table of "${dataset.name}"`, () => tableOf(dataset)) ?? [],
    ),
    relationships: kept.map(({ read }) => read),
    context: aiContext(
      definition,
      kept.map(({ join }) => join),
      draft,
    ),
    vendors: vendorData(definition),
  };
}
