// The Open Data Contract Standard, version 3: its tables, descriptions, classifications and foreign keys.
import {
  anything,
  boolean,
  list,
  name,
  number,
  object,
  optional,
  readShape,
  required,
  text,
  type ValueOf,
  withDefault,
  type YamlFile,
} from '../../common/yaml/index.js';
import type { Join, Outline, OutlineTable } from './outline.js';

const ignore = (): void => {};

const relationships = withDefault(
  list(object({ from: optional(list(name)), to: required(list(name)) }, ignore)),
  [],
);

const element = {
  id: optional(text),
  name: required(name),
  physicalname: optional(name),
  description: optional(text),
  quality: optional(list(anything)),
  relationships,
};

const property = object(
  {
    ...element,
    primarykey: withDefault(boolean, false),
    primarykeyposition: withDefault(number({ min: -1 }), -1),
    classification: withDefault(text, ''),
    tags: withDefault(list(text), []),
  },
  ignore,
);

const schemaObject = object({ ...element, properties: withDefault(list(property), []) }, ignore);

const server = object({ schema: optional(name), dataset: optional(name) }, ignore);

const odcs = object(
  { servers: withDefault(list(server), []), schema: withDefault(list(schemaObject), []) },
  ignore,
);

type SchemaObject = ValueOf<typeof schemaObject>;

const CLASSIFIED = /restricted|confidential|secret|sensitive|private|personal|\bpii\b|\bphi\b|\bpci\b/i;
const NEGATED = /^(?:non|not|no|un)[-_ ]?/i;

const physical = (named: Pick<SchemaObject, 'name' | 'physicalname'>): string =>
  named.physicalname ?? named.name;

/** A table's schema comes from its own name, else from the first server that has one, else it is `public`. */
export function outlineOfOdcs(file: YamlFile): Outline {
  const { servers, schema: objects } = readShape(file, odcs);
  if (objects.length === 0)
    file.report(
      ['schema'],
      'This ODCS contract lists no tables.',
      'Version 3 has them under "schema"; upgrade an older file.',
    );
  file.throwIfFaulty();

  const serverSchema = servers.map((each) => each.schema ?? each.dataset).find(Boolean) ?? 'public';
  const tableName = (table: SchemaObject): { schema: string; name: string } => {
    const parts = physical(table).split('.');
    return { schema: parts.at(-2) ?? serverSchema, name: parts.at(-1) ?? '' };
  };
  const resolve = referenceResolver(objects);
  const warnings: string[] = [];

  const joinOf = (from: readonly string[], to: readonly string[], owner: SchemaObject): Join[] => {
    const [ours, theirs] = [from.map(resolve), to.map(resolve)];
    const target = theirs[0]?.table;
    if (
      target &&
      from.length === to.length &&
      ours.every((end) => end?.table === owner) &&
      theirs.every((end) => end?.table === target)
    ) {
      const columnsOf = (ends: typeof ours): string[] => ends.map((end) => end?.column ?? '');
      return [
        { columns: columnsOf(ours), references: tableName(target), referencedColumns: columnsOf(theirs) },
      ];
    }
    warnings.push(
      `The relationship from ${from.join(', ')} to ${to.join(', ')} is left out: the file does not define both ends.`,
    );
    return [];
  };

  const tables = objects.map(
    (table): OutlineTable => ({
      ...tableName(table),
      description: table.description ?? undefined,
      columns: table.properties.map((column) => ({
        name: physical(column),
        description: column.description ?? undefined,
        classified: [column.classification, ...column.tags].some(
          (label) => CLASSIFIED.test(label) && !NEGATED.test(label),
        ),
      })),
      primaryKey: table.properties
        .filter((column) => column.primarykey)
        .sort((a, b) => a.primarykeyposition - b.primarykeyposition)
        .map(physical),
      foreignKeys: [
        ...table.relationships.flatMap(({ from, to }) => joinOf(from ?? [], to, table)),
        ...table.properties.flatMap((column) =>
          column.relationships.flatMap(({ to }) => joinOf([`${table.name}.${column.name}`], to, table)),
        ),
      ],
    }),
  );
  if (objects.some((table) => [table, ...table.properties].some(({ quality }) => quality?.length)))
    warnings.push(
      "The file's quality rules are left out: they test stored data, and a contract's rules test queries.",
    );
  return { tables, source: null, warnings };
}

/** A reference is `table.column` by name, or `schema/table/properties/column` by id. */
function referenceResolver(
  objects: readonly SchemaObject[],
): (reference: string) => { table: SchemaObject; column: string } | undefined {
  const ends = new Map<string, { table: SchemaObject; column: string }>();
  for (const table of objects)
    for (const column of table.properties) {
      const end = { table, column: physical(column) };
      ends.set(`${table.name}.${column.name}`, end);
      ends.set(`schema/${table.id ?? table.name}/properties/${column.id ?? column.name}`, end);
    }
  return (reference) => ends.get(reference.replace(/^#?\//, ''));
}
