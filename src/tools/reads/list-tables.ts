import { z } from 'zod';
import { answer, defineTool } from '../define-tool.js';
import type { Tool } from '../tool.js';
import type { ReadContext } from './read-context.js';

const MAX_LISTED = 500;

const input = z.object({ schema: z.string().nullish(), search: z.string().nullish() });

export function listTablesTool({ reader, layer, caller }: ReadContext): Tool {
  return defineTool({
    name: 'list_tables',
    description: 'List the tables that you may read. `search` matches part of a name.',
    readOnly: true,
    input,
    async run({ schema, search }) {
      const catalog = await reader.catalog();
      const access = reader.cachedAccess(caller);
      const matching = catalog.tables.filter(
        (table) =>
          access.canRead(table) &&
          (!schema || table.schema.toLowerCase() === schema.toLowerCase()) &&
          `${table.schema}.${table.name}`.toLowerCase().includes(search?.toLowerCase() ?? ''),
      );
      return answer({
        tables: matching.slice(0, MAX_LISTED).map((table) => {
          const description =
            layer.describedTable(table.schema, table.name)?.description || table.description;
          return { schema: table.schema, table: table.name, ...(description && { description }) };
        }),
        ...(matching.length > MAX_LISTED && {
          note: `These are the first ${MAX_LISTED} of ${matching.length} tables. Pass schema or search to see others.`,
        }),
      });
    },
  });
}
