import { groupBy } from '../../common/collections.js';
import {
  type ExactJson,
  formatFault,
  InvalidFileError,
  isNull,
  nearest,
  type OnUnknownKey,
  object,
  optional,
  readShape,
  readYaml,
  suggest,
  toExactJson,
  toJson,
  type YamlFile,
} from '../../common/yaml/index.js';
import { checkMetrics, withConvention } from '../check-model.js';
import type { Definitions } from '../definitions.js';
import { DATA_FILE, fileRefusal, findFiles, readEach } from '../importing/source-files.js';
import type { LoadedModel, Metric, SemanticModel } from '../model.js';
import { DEFINITIONS_KEY } from '../snapshot.js';
import { entryShapes, listOf } from './shapes.js';

type ExpectedExtras = readonly string[] | null;

interface Part extends LoadedModel {
  readonly file: YamlFile;
}

// A top-level key that shows a file to be of another kind.
const OTHER_KINDS = new Map([
  ['cubes', 'a Cube model. Use the type cube'],
  ['semantic_model', 'an Ossie model. Use the type ossie'],
  ['semantic_models', 'a dbt file. Use the type dbt'],
  ['nodes', 'a dbt manifest. Use the type dbt'],
  ['semantic', 'a contract. Name the file that its semantic.source names'],
  ['ontology', 'an Ossie ontology, which has no metrics'],
  ['views', 'a Cube model. Use the type cube'],
  ['apiVersion', 'an ODCS contract. Use "countersign init --from"'],
]);

export const importInline = async (file: YamlFile, expected: ExpectedExtras): Promise<LoadedModel> =>
  merge([await readPart(file, expected)], []);

export async function importYaml(path: string, expected: ExpectedExtras): Promise<LoadedModel> {
  const warnings: string[] = [];
  const files = await findFiles(path, DATA_FILE);
  const parts = await readEach(path, files, warnings, async (name) => {
    const file = await readYaml(name);
    refuseOtherKinds(file, expected);
    return readPart(file, expected);
  });
  return merge(parts, warnings);
}

function refuseOtherKinds({ file, root }: YamlFile, expected: ExpectedExtras): void {
  if (root.kind !== 'map') {
    if (isNull(root)) return;
    throw fileRefusal(file, 'This is not a semantic model: it is not a map.', 'Start it with "metrics:".');
  }
  const keys = [...root.entries.keys()].filter((key) => !expected?.includes(key));
  const isOurs = keys.some((key) => /^(?:metrics|tables|relationships|metric_impacts)$/i.test(key));
  const kind = keys.map((key) => OTHER_KINDS.get(key)).find(Boolean);
  if (
    kind &&
    (!isOurs || keys.includes('semantic_models') || root.entries.get('metrics')?.value.kind === 'map')
  )
    throw fileRefusal(file, 'This is not a semantic model in the yaml format.', `It looks like ${kind}.`);
}

async function readPart(file: YamlFile, expected: ExpectedExtras): Promise<Part> {
  const warnings: string[] = [];
  const complain = (path: readonly (string | number)[], message: string, remedy: string): void => {
    if (expected) file.report(path, message, remedy);
    else warnings.push(formatFault({ file: file.file, line: file.lineOf(path), path, message, remedy }));
  };
  const onUnknown: OnUnknownKey = (key, _value, at, known) => {
    if (!/^x-/i.test(key)) complain([...at.path, key], `Unknown key "${key}".`, suggest(key, known));
  };
  const extras: [string, ExactJson][] = [];
  const onExtra: OnUnknownKey = (key, value, _at, known) => {
    if (key === DEFINITIONS_KEY) return;
    extras.push([key, toExactJson(value)]);
    if (expected?.includes(key) || /^x-/i.test(key)) return;
    const meant = nearest(key, [...known, ...(expected ?? [])]);
    const remedy = meant
      ? `Did you mean "${meant}"?`
      : 'If it is meant as an extra, list it in expected_extras.';
    complain([key], `"${key}" is not a key of the model, so nothing interprets it.`, remedy);
  };
  const shapes = entryShapes(onUnknown);
  const root = object(
    {
      metrics: listOf(shapes.metric),
      tables: listOf(shapes.table),
      relationships: listOf(shapes.relationship),
      metric_impacts: listOf(shapes.impact),
      decomposition_convention: optional(shapes.defaultConvention),
    },
    onExtra,
  );
  const empty = file.rootedAt({ kind: 'map', entries: new Map(), offset: -1 });
  const { decomposition_convention, ...entries } = readShape(isNull(file.root) ? empty : file, root);
  if (isNull(file.root)) warnings.push(`${file.file} is empty.`);
  const definitions = await frozenDefinitions(file);
  file.throwIfFaulty();
  const metrics = entries.metrics.map((metric) => withConvention(metric, decomposition_convention));
  return { file, warnings, model: { ...entries, metrics, definitions, extras: Object.fromEntries(extras) } };
}

async function frozenDefinitions(file: YamlFile): Promise<Definitions | null> {
  const node = file.root.kind === 'map' ? file.root.entries.get(DEFINITIONS_KEY)?.value : undefined;
  if (!node) return null;
  const { data, error } = (await import('../definitions.js')).definitionsSchema.safeParse(toJson(node));
  for (const { path, message } of error?.issues.slice(0, 1) ?? [])
    file.report(
      [DEFINITIONS_KEY, ...path.map(String)],
      `${message}.`,
      'Freeze the contract again from its source.',
    );
  return data ?? null;
}

/** A decomposition may name another file's metrics, so the checks that span entries come after the merge. */
function merge(parts: readonly Part[], skipped: readonly string[]): LoadedModel {
  const warnings = [...skipped, ...parts.flatMap((part) => part.warnings)];
  const extras = parts.flatMap(({ model }) => Object.entries(model.extras));
  const model: SemanticModel = {
    metrics: parts.flatMap(({ model }) => model.metrics),
    tables: parts.flatMap(({ model }) => model.tables),
    relationships: parts.flatMap(({ model }) => model.relationships),
    metric_impacts: parts.flatMap(({ model }) => model.metric_impacts),
    extras: Object.fromEntries(extras),
    definitions: parts[0]?.model.definitions ?? null,
  };
  const frozen = parts.find((part) => part.model.definitions);
  if (frozen && parts.length > 1)
    throw fileRefusal(
      frozen.file.file,
      'A frozen model cannot be merged with other files.',
      'Name it alone.',
    );
  const places = new Map<Metric, readonly [YamlFile, number]>();
  for (const part of parts)
    for (const [index, metric] of part.model.metrics.entries()) places.set(metric, [part.file, index]);
  const faulty = new Set<Metric>();
  checkMetrics(model.metrics, model.tables, (metric, path, message, remedy) => {
    const [file, index = 0] = places.get(metric) ?? [];
    file?.report(['metrics', index, ...path], message, remedy);
    faulty.add(metric);
  });
  const faults = parts.flatMap(({ file }) => file.faults);
  if (faults.length > 0 && parts.length + skipped.length === 1) throw new InvalidFileError(faults);
  for (const fault of faults)
    warnings.push(`Left out a metric's decompositions and drill_by. ${formatFault(fault)}`);

  const repeats = (what: string, names: readonly string[], winner: string): void => {
    for (const [name, { length }] of groupBy(
      names.map((name) => ({ name })),
      ({ name }) => [name],
    ))
      if (length > 1)
        warnings.push(`The ${what} "${name}" is declared ${length} times. The ${winner} counts.`);
  };
  repeats(
    'metric',
    model.metrics.map(({ name }) => name),
    'first',
  );
  repeats(
    'table',
    model.tables.map(({ schema, table }) => `${schema}.${table}`),
    'last',
  );
  repeats(
    'extra',
    extras.map(([key]) => key),
    'last',
  );
  const metrics = model.metrics.map((each) =>
    faulty.has(each) ? { ...each, decompositions: [], drill_by: [] } : each,
  );
  return { model: { ...model, metrics }, warnings };
}
