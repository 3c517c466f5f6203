import { z } from 'zod';
import type { Access } from '../../policy/access.js';
import type { Catalog, CatalogColumn, CatalogTable, TableName } from '../../sql/catalog.js';
import { refuse } from '../define-tool.js';
import type { ToolResult } from '../tool.js';
import type { ReadContext } from './read-context.js';

export const tableArguments = { schema: z.string().nullish(), table: z.string() };

/** `table` may hold the schema too, as `public.film`. */
export interface AskedTable {
  readonly schema?: string | null | undefined;
  readonly table: string;
}

/** A table as one caller may see it. */
export interface VisibleTable {
  readonly access: Access;
  readonly table: CatalogTable;
  /** Without the blocked ones. */
  readonly columns: readonly CatalogColumn[];
}

export async function visibleTable(
  { reader, caller }: ReadContext,
  asked: AskedTable,
): Promise<VisibleTable | null> {
  const catalog = await reader.catalog();
  const access = reader.cachedAccess(caller);
  const [found] = meanings(asked, catalog, access).flatMap((name) => access.findTable(name) ?? []);
  const table =
    found && catalog.tables.find(({ schema, name }) => name === found.name && schema === found.schema);
  if (!table) return null;
  return {
    access,
    table,
    columns: table.columns.filter(({ name, hidden }) => !hidden && !access.isBlocked(table, name)),
  };
}

/** The names that `asked` can stand for, the likeliest first. A table's own name may hold a dot. */
function meanings({ schema, table }: AskedTable, { searchPath }: Catalog, access: Access): TableName[] {
  const parts = (table.match(NAME_PART) ?? []).map(unquoted);
  const [name = '', qualifier] = parts.toReversed();
  if (schema) {
    const spellings = [qualifier, parts.slice(0, -1).join('.')];
    const agrees = spellings.some(
      (each) => each === undefined || each.toLowerCase() === schema.toLowerCase(),
    );
    return [{ schema, name: table }, ...(agrees ? [{ schema, name }] : [])];
  }
  const unqualified = (name: string): TableName[] => {
    const namesakes = access.tables.filter((each) => each.name.toLowerCase() === name.toLowerCase());
    return [...searchPath.map((schema) => ({ schema, name })), ...(namesakes.length === 1 ? namesakes : [])];
  };
  return [
    ...(qualifier === undefined ? unqualified(name) : [access.findWritten(parts) ?? []].flat()),
    ...unqualified(table),
  ];
}

const NAME_PART = /"(?:[^"]|"")*"|`[^`]*`|[^.]+/g;
const unquoted = (part: string): string =>
  /^(["`]).*\1$/s.test(part) ? part.slice(1, -1).replaceAll('""', '"') : part;

/** The same words for a hidden table as for a missing one. One that is allowed, and closed, has its cause. */
export async function tableRefusal(
  { reader, caller }: ReadContext,
  tool: string,
  asked: AskedTable,
): Promise<ToolResult> {
  const catalog = await reader.catalog();
  const access = reader.cachedAccess(caller);
  const listed = meanings(asked, catalog, access).find((name) => access.isListed(name));
  const closure = listed && access.policyOf(listed).closure;
  if (closure) return refuse('blocked', closure.code, `BLOCKED — ${tool}: ${closure.message}`);
  const written = asked.schema ? `${asked.schema}.${asked.table}` : asked.table;
  const text = `BLOCKED — ${tool}: ${written} is not a table that you may read. Call list_tables for those that are.`;
  return refuse('blocked', 'table-not-allowed', text);
}
