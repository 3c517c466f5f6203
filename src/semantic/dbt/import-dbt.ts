import { dirname } from 'node:path';
import { groupBy } from '../../common/collections.js';
import type { JsonObject } from '../../common/json.js';
import { readData } from '../../common/yaml/index.js';
import { columnOf, Draft } from '../importing/draft.js';
import { isMap, mapOf, membersOf, textOf } from '../importing/loose.js';
import { fileRefusal, findFiles, readEach } from '../importing/source-files.js';
import type { LoadedModel } from '../model.js';
import { datasetOf, entityJoins, timeSpinesOf } from './datasets.js';
import { addJoins } from './joins.js';
import { metricOf } from './metrics.js';
import { modelDatasets } from './model-metrics.js';
import { DbtProject, expressionOf, metaOf, tableOfNode } from './project.js';

const PARSE_FIRST =
  'Run "dbt parse", and name target/manifest.json, target/semantic_manifest.json or their folder.';

export async function importDbt(path: string): Promise<LoadedModel> {
  const draft = new Draft();
  const files = await findFiles(path, /manifest.*\.json$/i);
  if (files.length === 0) throw fileRefusal(path, 'The folder holds no dbt manifest.', PARSE_FIRST);
  const manifests = await readEach(path, files, draft.warnings, async (file) => ({
    file,
    data: await readManifest(file),
  }));
  for (const group of groupBy(manifests, ({ file }) => [dirname(file)]).values()) {
    const project = new DbtProject(group.map(({ data }) => data));
    addTables(project, draft);
    addJoins(project, draft);
    addMetrics(project, draft);
    warnOfTheRest(project, draft);
  }
  return draft.finish();
}

async function readManifest(file: string): Promise<JsonObject> {
  if (/\.ya?ml$/i.test(file))
    throw fileRefusal(
      file,
      "This is not a dbt manifest: a project's YAML does not say which tables its models become.",
      PARSE_FIRST,
    );
  const data = mapOf(await readData(file));
  const isCatalog = /\/catalog\//.test(textOf(mapOf(data.metadata).dbt_schema_version));
  if (isCatalog || !(isMap(data.nodes) || isMap(data.metrics) || data.semantic_models))
    throw fileRefusal(
      file,
      'This is not a dbt manifest: it has no models under "nodes" or "semantic_models".',
      PARSE_FIRST,
    );
  return data;
}

function addTables(project: DbtProject, draft: Draft): void {
  for (const node of project.nodes.values()) {
    if (!/^(?:model|seed|snapshot)$/.test(textOf(node.resource_type))) continue;
    const table = tableOfNode(node);
    const columns = membersOf(node.columns).map(({ name, data_type, description }) => ({
      name: textOf(name),
      type: textOf(data_type),
      description: textOf(description),
      expression: null,
    }));
    if (table) draft.addTable(table, textOf(node.description), columns);
    else
      draft.warnings.push(
        `The model "${textOf(node.name)}" was left out: it is ephemeral, so it has no table.`,
      );
  }
  for (const { table, description, entities, dimensions, measures } of project.models.values()) {
    const column = (element: JsonObject, about = textOf(element.description)): ReturnType<typeof columnOf> =>
      columnOf(textOf(element.name), expressionOf(element), '', about);
    const measured = Array.from(measures.values(), (each) => column(each, '')).filter(
      ({ expression }) => !expression,
    );
    draft.addTable(table, description, [
      ...[...entities.values(), ...dimensions.values()].map((each) => column(each)),
      ...measured,
    ]);
  }
}

function addMetrics(project: DbtProject, draft: Draft): void {
  draft.define(
    {
      naming: 'entities',
      datasets: [...Array.from(project.models.values(), datasetOf), ...modelDatasets(project)],
      joins: entityJoins(project),
      views: [],
      time_spines: timeSpinesOf(project),
    },
    Array.from(project.metrics, ([name, metric]) => ({
      name,
      description: textOf(metric.description) || textOf(metric.label),
      meta: metaOf(metric),
      define: () => metricOf(metric, project),
    })),
  );
}

function warnOfTheRest(project: DbtProject, draft: Draft): void {
  const used = new Set<string>();
  for (const { type_params } of project.metrics.values()) {
    const { measure, conversion_type_params } = mapOf(type_params);
    const { base_measure, conversion_measure } = mapOf(conversion_type_params);
    for (const each of [measure, base_measure, conversion_measure])
      used.add(textOf(mapOf(each).name ?? each));
  }
  const unused = [...project.models.values()]
    .flatMap(({ measures }) => [...measures.keys()])
    .filter((name) => !used.has(name));
  if (unused.length > 0)
    draft.warnings.push(`Measures that no metric uses were left out: ${unused.join(', ')}.`);
  const sources = [...project.nodes.values()]
    .filter(({ resource_type, columns }) => resource_type === 'source' && membersOf(columns).length > 0)
    .map(tableOfNode);
  if (sources.length > 0) draft.warnings.push(`The columns of sources were left out: ${sources.join(', ')}.`);
  if (project.savedQueries.length > 0)
    draft.warnings.push(`Saved queries were left out: ${project.savedQueries.join(', ')}.`);
}
