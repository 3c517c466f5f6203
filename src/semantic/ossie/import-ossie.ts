import type { JsonObject } from '../../common/json.js';
import { type Fault, InvalidFileError, readData } from '../../common/yaml/index.js';
import type { Dialect } from '../../sql/dialect.js';
import { checkMetrics } from '../check-model.js';
import { groupBy, unique, uniqueBy } from '../collections.js';
import { Draft } from '../importing/draft.js';
import { mapOf, mapsOf, textOf } from '../importing/loose.js';
import { DATA_FILE, fileRefusal, findFiles, readEach } from '../importing/source-files.js';
import type { LoadedModel, Metric, SemanticModel, SemanticTable } from '../model.js';
import { foldName } from '../names.js';
import { namedEntries, readDataset, relationshipOf, tableOf } from './datasets.js';
import { aiContext, govern, vendorData, withoutEmpty } from './extensions.js';
import { metricsOf } from './metrics.js';

interface Part extends Omit<SemanticModel, 'extras' | 'definitions'> {
  readonly name: string;
  readonly context: JsonObject;
  readonly vendors: JsonObject;
}

export async function importOssie(path: string, dialect: Dialect | null): Promise<LoadedModel> {
  const draft = new Draft();
  const files = await readEach(path, await findFiles(path, DATA_FILE), draft.warnings, (file) =>
    readFile(file, dialect, draft),
  );
  const parts = qualifySharedNames(files.flat());
  const tables = new Map<string, SemanticTable>();
  for (const table of parts.flatMap((part) => part.tables)) {
    const name = `${table.schema}.${table.table}`;
    if (tables.has(name))
      draft.warnings.push(`Several datasets have the source ${name}. The columns of the last count.`);
    tables.set(name, table);
  }
  for (const metric of parts.flatMap((part) => part.metrics)) draft.addMetric(metric);
  const model = {
    metrics: draft.finish().model.metrics,
    tables: [...tables.values()],
    relationships: uniqueBy(
      parts.flatMap((part) => part.relationships),
      (join) => JSON.stringify(join),
    ),
    metric_impacts: parts.flatMap((part) => part.metric_impacts),
    definitions: null,
    extras: withoutEmpty([
      ['ossie_ai_context', withoutEmpty(parts.map(({ name, context }) => [name, context]))],
      ['ossie_custom_extensions', withoutEmpty(parts.map(({ name, vendors }) => [name, vendors]))],
    ]),
  };
  return { model, warnings: unique(draft.warnings) };
}

async function readFile(file: string, dialect: Dialect | null, draft: Draft): Promise<Part[]> {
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
  const parts = models.map((model) => readModel(model, file, dialect, draft));
  const faults: Fault[] = [];
  checkMetrics(
    parts.flatMap((part) => part.metrics),
    parts.flatMap((part) => part.tables),
    ({ name }, path, message, remedy) =>
      faults.push({ file, line: null, path: ['metrics', name, ...path], message, remedy }),
  );
  if (faults.length > 0) throw new InvalidFileError(faults);
  return parts;
}

function readModel(model: JsonObject, file: string, dialect: Dialect | null, draft: Draft): Part {
  const listed = namedEntries(model, 'datasets', draft).map((each) => readDataset(each, dialect, draft));
  const datasets = new Map(listed.map((dataset) => [foldName(dataset.name), dataset]));
  const joins = mapsOf(model.relationships).flatMap(
    (join) =>
      draft.attempt(`The relationship "${textOf(join.name)}"`, () => ({
        join,
        read: relationshipOf(join, datasets),
      })) ?? [],
  );
  const { metrics, impacts } = govern(model, metricsOf(model, datasets, dialect, draft), file, draft);
  return {
    name: textOf(model.name),
    metrics,
    metric_impacts: impacts,
    tables: listed.flatMap(
      (dataset) => draft.attempt(`The table of "${dataset.name}"`, () => tableOf(dataset)) ?? [],
    ),
    relationships: joins.map(({ read }) => read),
    context: aiContext(
      model,
      joins.map(({ join }) => join),
      draft,
    ),
    vendors: vendorData(model),
  };
}

/** A metric name that several models use becomes `model.metric` in each. */
function qualifySharedNames(parts: readonly Part[]): Part[] {
  const owners = groupBy(parts, ({ metrics }) => metrics.map(({ name }) => name));
  return parts.map((part) => {
    const rename = (name: string): string => {
      const sharing = owners.get(name) ?? [];
      return sharing.includes(part) && sharing.some((other) => other.name !== part.name)
        ? `${part.name}.${name}`
        : name;
    };
    const renamed = (metric: Metric): Metric => ({
      ...metric,
      name: rename(metric.name),
      decompositions: metric.decompositions.map((each) => ({
        ...each,
        operands: each.operands.map(rename),
        convention_operand: each.convention_operand && rename(each.convention_operand),
      })),
    });
    const metric_impacts = part.metric_impacts.map((each) => ({
      ...each,
      from: rename(each.from),
      to: rename(each.to),
    }));
    return { ...part, metrics: part.metrics.map(renamed), metric_impacts };
  });
}
