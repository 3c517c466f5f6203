import { z } from 'zod';
import type { Access } from '../../policy/access.js';
import type { CatalogColumn, CatalogTable, TableName } from '../../sql/catalog.js';
import { refuse } from '../define-tool.js';
import type { ToolResult } from '../tool.js';
import type { ReadContext } from './read-context.js';

export const tableArguments = { schema: z.string(), table: z.string() };

/** A table as one caller may see it. */
export interface VisibleTable {
  readonly access: Access;
  readonly table: CatalogTable;
  /** Without the blocked ones. */
  readonly columns: readonly CatalogColumn[];
}

export async function visibleTable(
  { reader, caller }: ReadContext,
  asked: TableName,
): Promise<VisibleTable | null> {
  const catalog = await reader.catalog();
  const access = reader.cachedAccess(caller);
  const found = access.findTable(asked);
  const table =
    found && catalog.tables.find(({ schema, name }) => name === found.name && schema === found.schema);
  if (!table) return null;
  return {
    access,
    table,
    columns: table.columns.filter(({ name, hidden }) => !hidden && !access.isBlocked(table, name)),
  };
}

/** The same words for a hidden table as for a missing one. One that is allowed, and closed, has its cause. */
export function tableRefusal({ reader, caller }: ReadContext, tool: string, asked: TableName): ToolResult {
  const access = reader.cachedAccess(caller);
  const closure = access.isListed(asked) ? access.policyOf(asked).closure : null;
  if (closure) return refuse('blocked', closure.code, `BLOCKED — ${tool}: ${closure.message}`);
  const text = `BLOCKED — ${tool}: ${asked.schema}.${asked.name} is not a table that you may read. Call list_tables for those that are.`;
  return refuse('blocked', 'table-not-allowed', text);
}
