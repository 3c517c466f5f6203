import { uniqueBy } from '../../common/collections.js';
import { fullName, isUniqueOn } from '../../sql/catalog.js';
import type { Join, OutlineTable } from './outline.js';
import { flowList, indented, scalar } from './yaml-text.js';

/** The lines of an inline semantic model: the joins between these tables, and any descriptions. */
export function inlineModel(tables: readonly OutlineTable[]): string[] {
  const listed = new Set(tables.map(fullName));
  const joins = tables.flatMap((table) =>
    table.foreignKeys
      .filter((join) => listed.has(fullName(join.references)) && canBeWritten(join))
      .map((join) => relationship(table, join)),
  );
  // A file and its database can both declare one join.
  const relationships = uniqueBy(joins, (lines) => lines.join()).flat();
  const described = tables.flatMap(description);
  return [
    ...(relationships.length > 0 ? ['relationships:', ...indented(2, relationships)] : ['relationships: []']),
    ...(described.length > 0 ? ['tables:', ...indented(2, described)] : []),
  ];
}

/** A relationship's column is whatever follows the last dot. SQLite also keeps keys whose ends do not pair up. */
function canBeWritten({ columns, referencedColumns }: Join): boolean {
  return (
    columns.length === referencedColumns.length &&
    [...columns, ...referencedColumns].every((name) => /^[^.]+$/.test(name))
  );
}

function relationship(table: OutlineTable, { columns, references, referencedColumns }: Join): string[] {
  const end = (owner: string, names: readonly string[]): string => {
    const full = names.map((column) => `${owner}.${column}`);
    return full.length > 1 ? flowList(full) : scalar(full.join(''));
  };
  const keys = { primaryKey: table.primaryKey, uniqueKeys: table.live?.uniqueKeys ?? [] };
  const isUnique = isUniqueOn(keys, columns);
  return [
    `- from: ${end(fullName(table), columns)}`,
    `  to: ${end(fullName(references), referencedColumns)}`,
    `  type: ${isUnique ? 'one_to_one' : 'many_to_one'}`,
  ];
}

function description(table: OutlineTable): string[] {
  const columns = table.columns.flatMap(({ name, description }) =>
    description ? [`    - { name: ${scalar(name)}, description: ${scalar(description)} }`] : [],
  );
  if (!table.description && columns.length === 0) return [];
  return [
    `- schema: ${scalar(table.schema)}`,
    `  table: ${scalar(table.name)}`,
    ...(table.description ? [`  description: ${scalar(table.description)}`] : []),
    ...(columns.length > 0 ? ['  columns:', ...columns] : []),
  ];
}
