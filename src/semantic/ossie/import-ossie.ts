import { groupBy, unique, uniqueBy } from '../../common/collections.js';
import { type Fault, formatFault, InvalidFileError, readData } from '../../common/yaml/index.js';
import type { Dialect } from '../../sql/dialect.js';
import { checkMetrics } from '../check-model.js';
import { Draft } from '../importing/draft.js';
import { mapOf, mapsOf, textOf } from '../importing/loose.js';
import { DATA_FILE, fileRefusal, findFiles, readEach } from '../importing/source-files.js';
import type { LoadedModel, Metric, SemanticTable } from '../model.js';
import { foldName } from '../names.js';
import { namedEntries, readDataset } from './datasets.js';
import { readExtension, withoutEmpty } from './extensions.js';
import { type Part, partOf, type Rename, type Written } from './model-part.js';

export async function importOssie(path: string, dialect: Dialect | null): Promise<LoadedModel> {
  const draft = new Draft(dialect);
  const files = await readEach(path, await findFiles(path, DATA_FILE), draft.warnings, (file) =>
    readFile(file, dialect, draft),
  );
  const models = files.flat();
  const metricNames = sharedNames(models, ({ metrics }) => metrics.map(({ name }) => textOf(name)));
  const datasetNames = sharedNames(models, ({ datasets }) =>
    Array.from(datasets.values(), ({ name }) => name),
  );
  const parts = models.map((model) => partOf(model, metricNames(model), datasetNames(model), draft));
  const tables = new Map<string, SemanticTable>();
  for (const table of parts.flatMap((part) => part.tables)) {
    const name = `${table.schema}.${table.table}`;
    if (tables.has(name))
      draft.warnings.push(`Several datasets have the source ${name}. The columns of the last count.`);
    tables.set(name, table);
  }
  const metrics = checked(parts, [...tables.values()], files.length > 1, draft);
  const model = {
    metrics: uniqueBy(metrics, ({ name }) => name),
    tables: [...tables.values()],
    relationships: uniqueBy(
      parts.flatMap((part) => part.relationships),
      (join) => JSON.stringify(join),
    ),
    metric_impacts: parts.flatMap((part) => part.metric_impacts),
    definitions: draft.finish().model.definitions,
    extras: withoutEmpty([
      ['ossie_ai_context', withoutEmpty(parts.map(({ name, context }) => [name, context]))],
      ['ossie_custom_extensions', withoutEmpty(parts.map(({ name, vendors }) => [name, vendors]))],
    ]),
  };
  return { model, warnings: unique(draft.warnings) };
}

async function readFile(file: string, dialect: Dialect | null, draft: Draft): Promise<Written[]> {
  const data = mapOf(await readData(file));
  const models = mapsOf(data.semantic_model ?? (data.datasets ? data : null));
  if (models.length === 0) {
    const what = data.ontology ? 'it is an ontology, with' : 'it has';
    throw fileRefusal(
      file,
      `This is not a semantic model: ${what} no top-level "semantic_model".`,
      'Name an Ossie file that has one.',
    );
  }
  return models.map((definition) => {
    const datasets = namedEntries(definition, 'datasets', draft).map((each) =>
      readDataset(each, dialect, draft),
    );
    return {
      name: textOf(definition.name),
      file,
      definition,
      datasets: new Map(datasets.map((dataset) => [foldName(dataset.name), dataset])),
      metrics: namedEntries(definition, 'metrics', draft),
      extension: readExtension(definition, file, draft),
    };
  });
}

/** A name that several models use becomes `model.name` in each. */
function sharedNames(
  models: readonly Written[],
  namesOf: (model: Written) => string[],
): (model: Written) => Rename {
  const owners = groupBy(models, namesOf);
  return (model) => (name) => {
    const sharing = owners.get(name) ?? [];
    return sharing.includes(model) && sharing.some((other) => other.name !== model.name)
      ? `${model.name}.${name}`
      : name;
  };
}

/** One file fails on a broken decomposition or `drill_by`. In a folder, that metric loses them. */
function checked(
  parts: readonly Part[],
  tables: readonly SemanticTable[],
  isFolder: boolean,
  draft: Draft,
): Metric[] {
  const files = new Map(
    parts.flatMap(({ metrics, file }) => metrics.map((metric) => [metric, file] as const)),
  );
  const faults = new Map<Metric, Fault>();
  checkMetrics([...files.keys()], tables, (metric, path, message, remedy) =>
    faults.set(metric, {
      file: files.get(metric) ?? '',
      line: null,
      path: ['metrics', metric.name, ...path],
      message,
      remedy,
    }),
  );
  if (faults.size > 0 && !isFolder) throw new InvalidFileError([...faults.values()]);
  for (const fault of faults.values())
    draft.warnings.push(`Left out a metric's decompositions and drill_by. ${formatFault(fault)}`);
  return [...files.keys()].map((metric) =>
    faults.has(metric) ? { ...metric, decompositions: [], drill_by: [] } : metric,
  );
}
