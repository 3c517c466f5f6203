import { groupBy } from '../../common/collections.js';
import { type Catalog, type CatalogTable, fullName, type TableName } from '../../sql/catalog.js';
import { type Join, type Outline, type OutlineTable, outlineOfCatalog, outlineOfTable } from './outline.js';

/** Keeps the imported tables that the database has, under the names that it gives them. */
export function matchCatalog(imported: Outline, catalog: Catalog): Outline {
  const byName = groupBy(catalog.tables, ({ name }) => [name.toLowerCase()]);
  // A project file often names the schema of another environment, or none.
  const find = (wanted: TableName): CatalogTable | undefined => {
    const named = byName.get(wanted.name.toLowerCase()) ?? [];
    const inSchema = named.filter(({ schema }) => schema.toLowerCase() === wanted.schema.toLowerCase());
    const candidates = inSchema.length > 0 ? inSchema : named;
    return candidates.length === 1 ? candidates[0] : inSchema.find(({ name }) => name === wanted.name);
  };

  const tables = new Map<CatalogTable, OutlineTable>();
  const missing: string[] = [];
  const moved: string[] = [];
  for (const table of imported.tables) {
    const live = find(table);
    if (!live) missing.push(fullName(table));
    else tables.set(live, merged(table, live, find));
    if (live && imported.source && fullName(live).toLowerCase() !== fullName(table).toLowerCase())
      moved.push(`${fullName(table)} is ${fullName(live)}`);
  }

  const warnings = [...imported.warnings];
  if (tables.size === 0) {
    warnings.push(
      'The database has none of the tables that the file names, so the contract lists all of its own.',
    );
    return { ...imported, tables: outlineOfCatalog(catalog).tables, warnings };
  }
  if (missing.length > 0)
    warnings.push(`Left out, since no one table in the database matches: ${missing.join(', ')}.`);
  if (moved.length > 0)
    warnings.push(
      `Metrics and joins stay hidden until the source names their tables as the database does: ${moved.join(', ')}.`,
    );
  return { ...imported, tables: [...tables.values()], warnings };
}

function merged(
  table: OutlineTable,
  live: CatalogTable,
  find: (name: TableName) => CatalogTable | undefined,
): OutlineTable {
  const described = new Map(table.columns.map((column) => [column.name.toLowerCase(), column]));
  const joins = table.foreignKeys.flatMap((join): Join[] => {
    const references = find(join.references);
    const columns = storedNames(join.columns, live);
    const referencedColumns = references && storedNames(join.referencedColumns, references);
    return columns && referencedColumns ? [{ columns, references, referencedColumns }] : [];
  });
  return {
    ...outlineOfTable(live),
    description: table.description,
    columns: live.columns.map(({ name }) => ({ ...described.get(name.toLowerCase()), name })),
    foreignKeys: [...live.foreignKeys, ...joins],
  };
}

function storedNames(names: readonly string[], table: CatalogTable): string[] | undefined {
  const stored = names.map(
    (name) => table.columns.find((column) => column.name.toLowerCase() === name.toLowerCase())?.name,
  );
  return stored.every((name) => name !== undefined) ? stored : undefined;
}
