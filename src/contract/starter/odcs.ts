// The Open Data Contract Standard, versions 2 and 3: tables, descriptions, classifications and foreign keys.
import { dirname, resolve as resolvePath } from 'node:path';
import { groupBy, uniqueBy } from '../../common/collections.js';
import type { JsonObject } from '../../common/json.js';
import { readData } from '../../common/yaml/index.js';
import { itemsOf, mapOf, mapsOf, textOf, textsOf } from '../../semantic/importing/loose.js';
import { fileRefusal, readEach } from '../../semantic/importing/source-files.js';
import { foldName, partsOf } from '../../semantic/names.js';
import { fullName, type TableName } from '../../sql/catalog.js';
import { isClassified } from './odcs-classification.js';
import type { Join, Outline, OutlineTable } from './outline.js';

interface OdcsTable {
  /** Absolute. */
  readonly file: string;
  readonly definition: JsonObject;
  readonly properties: readonly JsonObject[];
  readonly stored: TableName;
}

interface End {
  readonly table: OdcsTable;
  readonly column: string;
}

type EndsByFile = ReadonlyMap<string, ReadonlyMap<string, End>>;

const DEFAULT_SCHEMAS = new Map([
  ['duckdb', 'main'],
  ['sqlserver', 'dbo'],
  ['synapse', 'dbo'],
]);

const nameOf = (element: JsonObject): string => textOf(element.name ?? element.table ?? element.column);
const physical = (element: JsonObject): string => textOf(element.physicalname) || nameOf(element);

export async function outlineOfOdcs(path: string, files: readonly string[]): Promise<Outline> {
  const warnings: string[] = [];
  const tables = (await readEach(path, files, warnings, (file) => readTables(file, warnings))).flat();
  const ends = new Map(
    Array.from(
      groupBy(tables, ({ file }) => [file]),
      ([file, own]) => [file, endsOf(own)],
    ),
  );
  const outlined = tables.map((table) => outlineOfTable(table, ends, warnings));
  const parts = tables.flatMap(({ definition, properties }) => [definition, ...properties]);
  if (parts.some(({ quality }) => itemsOf(quality).length > 0))
    warnings.push(
      "The file's quality rules are left out: they test stored data, and a contract's rules test queries.",
    );
  return { tables: uniqueBy(outlined, fullName), source: null, warnings };
}

/** A table's schema comes from its own name, else from the first server that implies one, else it is `public`. */
async function readTables(file: string, warnings: string[]): Promise<OdcsTable[]> {
  const contract = withLowerCaseKeys(mapOf(await readData(file)));
  const named = (entries: JsonObject[]): JsonObject[] => {
    const kept = entries.map(withLowerCaseKeys).filter(physical);
    if (kept.length < entries.length)
      warnings.push(`${file}: a table or column has no name, and is left out.`);
    return kept;
  };
  const definitions = named(mapsOf(contract.schema ?? contract.dataset));
  if (definitions.length === 0)
    throw fileRefusal(file, 'This ODCS contract lists no tables.', 'List them under "schema".');
  const schema =
    mapsOf(contract.servers).map(schemaOf).find(Boolean) || textOf(contract.datasetname) || 'public';
  return definitions.map((definition) => {
    const parts = partsOf(physical(definition));
    return {
      file: resolvePath(file),
      definition,
      properties: named(mapsOf(definition.properties ?? definition.columns)),
      stored: { schema: parts.at(-2) ?? schema, name: parts.at(-1) ?? '' },
    };
  });
}

const withLowerCaseKeys = (map: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(map).map(([key, value]) => [key.toLowerCase(), value]));

function schemaOf({ type, schema, dataset, database }: JsonObject): string | undefined {
  const engine = textOf(type).toLowerCase();
  const isDatabaseTheSchema = /^(?:mysql|mariadb|clickhouse|glue|hive)$/.test(engine);
  return textOf(schema ?? dataset) || (isDatabaseTheSchema ? textOf(database) : DEFAULT_SCHEMAS.get(engine));
}

function outlineOfTable(table: OdcsTable, ends: EndsByFile, warnings: string[]): OutlineTable {
  const { definition, properties, stored } = table;
  const resolve = (reference: string): End | undefined => endOf(reference, table.file, ends);
  const joinOf = (from: readonly string[], to: readonly string[]): Join[] => {
    const [ours, theirs] = [from.map(resolve), to.map(resolve)];
    const target = theirs[0]?.table;
    const columnsOf = (side: typeof ours): string[] => side.map((end) => end?.column ?? '');
    if (
      target &&
      from.length === to.length &&
      ours.every((end) => end && fullName(end.table.stored) === fullName(stored)) &&
      theirs.every((end) => end?.table === target)
    )
      return [{ columns: columnsOf(ours), references: target.stored, referencedColumns: columnsOf(theirs) }];
    const missing = [...from, ...to]
      .map(fileIn)
      .find((other) => other && !ends.has(resolvePath(dirname(table.file), other)));
    const reason = missing
      ? `${missing} was not imported. Name a folder that holds both files`
      : 'the file does not define both ends';
    warnings.push(`The relationship from ${from.join(', ')} to ${to.join(', ')} is left out: ${reason}.`);
    return [];
  };
  const positionOf = (column: JsonObject): number => Number(column.primarykeyposition ?? -1);
  return {
    ...stored,
    description: textOf(definition.description),
    columns: properties.map((column) => ({
      name: physical(column),
      description: textOf(column.description),
      classified: isClassified(column),
    })),
    primaryKey: properties
      .filter((column) =>
        /^true$/i.test(textOf(column.primarykey ?? column.isprimary ?? column.isprimarykey)),
      )
      .sort((a, b) => positionOf(a) - positionOf(b))
      .map(physical),
    foreignKeys: [
      ...mapsOf(definition.relationships).flatMap(({ from, to }) => joinOf(textsOf(from), textsOf(to))),
      ...properties.flatMap((column) =>
        mapsOf(column.relationships).flatMap(({ to }) =>
          joinOf([`${nameOf(definition)}.${nameOf(column)}`], textsOf(to)),
        ),
      ),
    ],
  };
}

const fileIn = (reference: string): string => reference.slice(0, Math.max(0, reference.lastIndexOf('#')));

/** A reference can start with another file and `#`. Without one, its own file counts, or else the only other that fits. */
function endOf(reference: string, file: string, ends: EndsByFile): End | undefined {
  // A column's own name can hold a `#`.
  const own = ends.get(file)?.get(foldName(reference));
  if (own) return own;
  const key = foldName(reference.slice(reference.lastIndexOf('#') + 1).replace(/^\//, ''));
  const named = fileIn(reference);
  const end = ends.get(named ? resolvePath(dirname(file), named) : file)?.get(key);
  if (end || reference.includes('#')) return end;
  const elsewhere = [...ends.values()].flatMap((each) => each.get(key) ?? []);
  return elsewhere.length === 1 ? elsewhere[0] : undefined;
}

/** A reference is `table.column` by either name, or `schema/table/properties/column` by id. */
function endsOf(tables: readonly OdcsTable[]): Map<string, End> {
  const idOf = (element: JsonObject): string => textOf(element.id) || nameOf(element);
  const spellings = [
    (table: JsonObject, column: JsonObject): string => `${physical(table)}.${physical(column)}`,
    (table: JsonObject, column: JsonObject): string => `${nameOf(table)}.${nameOf(column)}`,
    (table: JsonObject, column: JsonObject): string => `schema/${idOf(table)}/properties/${idOf(column)}`,
  ];
  const ends = new Map<string, End>();
  for (const spell of spellings)
    for (const table of tables)
      for (const column of table.properties)
        ends.set(foldName(spell(table.definition, column)), { table, column: physical(column) });
  return ends;
}
