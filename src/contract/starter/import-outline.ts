import { InvalidFileError, readText } from '../../common/yaml/index.js';
import { MAX_JSON_BYTES } from '../../common/yaml/limits.js';
import { DATA_FILE, fileRefusal, findFiles } from '../../semantic/importing/source-files.js';
import { loadSemanticSource, type SourceType } from '../../semantic/load.js';
import { splitLast } from '../../semantic/names.js';
import { fullName } from '../../sql/catalog.js';
import { outlineOfOdcs } from './odcs.js';
import type { Outline, OutlineTable } from './outline.js';

type Format = SourceType | 'odcs';

/** The keys that give each format away. The first to match decides, since several formats have `metrics`. */
const SIGNS: readonly (readonly [Format, string])[] = [
  ['dbt', 'dbt_schema_version|semantic_models|config-version|child_map'],
  ['odcs', 'apiVersion'],
  ['ossie', 'semantic_model|ontology'],
  ['cube', 'cubes|views'],
  ['dbt', 'nodes|models'],
  ['yaml', 'metrics|relationships|tables'],
];

/** The tables that a dbt, Cube, Ossie, ODCS or yaml file (or folder) names. */
export async function importOutline(path: string): Promise<Outline> {
  const { format, files } = await recognise(path);
  if (format === 'odcs') return outlineOfOdcs(path, files);

  const { model, warnings } = await loadSemanticSource({ type: format, path });
  const keysOnly = { primaryKey: [], foreignKeys: [] };
  const tables = new Map<string, OutlineTable>();
  const add = (table: OutlineTable): void => {
    if (table.schema !== '' && !tables.has(fullName(table))) tables.set(fullName(table), table);
  };
  for (const { schema, table, columns } of model.tables.toReversed())
    add({
      schema,
      name: table,
      columns: columns.filter(({ expression }) => expression === null),
      ...keysOnly,
    });
  const mentioned = [
    ...model.metrics.flatMap((metric) => [metric.source_model, ...metric.other_tables]),
    ...model.relationships.flatMap(({ from, to }) => [from.table, to.table]),
  ];
  for (const [qualifier, name] of mentioned.map(splitLast))
    add({ schema: splitLast(qualifier)[1], name, columns: [], ...keysOnly });
  const sorted = [...tables.values()].sort((a, b) => (fullName(a) < fullName(b) ? -1 : 1));
  return { tables: sorted, source: { type: format, path }, warnings };
}

/** It looks at the text, since a Cube file with Jinja in it is not YAML. */
async function recognise(path: string): Promise<{ format: Format; files: string[] }> {
  const files = await findFiles(path, DATA_FILE);
  const texts: { file: string; text: string }[] = [];
  for (const file of files) {
    try {
      texts.push({ file, text: await readText(file, MAX_JSON_BYTES) });
    } catch (error) {
      if (!(error instanceof InvalidFileError) || files.length === 1) throw error;
    }
  }
  for (const [format, keys] of SIGNS) {
    const [inYaml, inJson] = [new RegExp(`^"?(?:${keys})"? *:`, 'mi'), new RegExp(`"(?:${keys})"\\s*:`, 'i')];
    const found = texts.filter(({ text }) => (/^\s*\{/.test(text) ? inJson : inYaml).test(text));
    if (found.length > 0) return { format, files: found.map(({ file }) => file) };
  }
  throw fileRefusal(
    path,
    'This is not a dbt, Cube, Ossie or ODCS file.',
    'For dbt, name target/manifest.json.',
  );
}
