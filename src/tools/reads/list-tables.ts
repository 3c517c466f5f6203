import { z } from 'zod';
import { whenSet } from '../../common/collections.js';
import type { Access } from '../../policy/access.js';
import type { CatalogTable } from '../../sql/catalog.js';
import { answer, defineTool } from '../define-tool.js';
import type { SemanticLayer } from '../semantic/semantic-layer.js';
import type { Tool } from '../tool.js';
import type { ReadContext } from './read-context.js';
import { type Searchable, type TableMatch, tableSearch } from './table-search.js';

const MAX_LISTED = 500;
const MAX_COLUMNS_NAMED = 5;
const ANY: TableMatch = { score: 1, columns: [] };

const input = z.object({ schema: z.string().nullish(), search: z.string().nullish() });

export function listTablesTool({ reader, layer, caller }: ReadContext): Tool {
  return defineTool({
    name: 'list_tables',
    description: 'List the tables that you may read. `search` looks in names, columns and comments.',
    readOnly: true,
    input,
    async run({ schema, search }) {
      const catalog = await reader.catalog();
      const access = reader.cachedAccess(caller);
      const match = search?.trim() ? tableSearch(search.trim()) : null;
      const matching = catalog.tables
        .filter((table) => !schema || table.schema.toLowerCase() === schema.toLowerCase())
        .filter((table) => access.canRead(table) && !access.isPartOfReadable(table))
        .map((table) => ({ table, ...(match?.(searchable(table, access, layer)) ?? ANY) }))
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score);
      return answer({
        tables: matching.slice(0, MAX_LISTED).map(({ table, columns }) => ({
          schema: table.schema,
          table: table.name,
          ...whenSet({
            description: descriptionOf(table, layer),
            matching_columns: columns.slice(0, MAX_COLUMNS_NAMED),
          }),
        })),
        ...(matching.length > MAX_LISTED && {
          note: `These are the first ${MAX_LISTED} of ${matching.length} tables. Pass schema or search to see others.`,
        }),
      });
    },
  });
}

const descriptionOf = ({ schema, name, description = '' }: CatalogTable, layer: SemanticLayer): string =>
  layer.describedTable(schema, name)?.description || description;

/** Only what `describe_table` would show: a match must not tell of a blocked column. */
function searchable(table: CatalogTable, access: Access, layer: SemanticLayer): Searchable {
  const { schema, name } = table;
  const declared = new Map(
    layer
      .describedTable(schema, name)
      ?.columns.map((column) => [column.name.toLowerCase(), column.description]),
  );
  const columns = table.columns
    .filter((column) => !column.hidden && !access.isBlocked(table, column.name))
    .map(({ name, description = '' }) => ({
      name,
      description: declared.get(name.toLowerCase()) || description,
    }));
  return { schema, name, description: descriptionOf(table, layer), columns };
}
