import { z } from 'zod';
import type { JsonObject } from '../../common/json.js';
import { whenSet } from '../../semantic/collections.js';
import { MAX_HOPS } from '../../semantic/graph/join-graph.js';
import type { Relationship } from '../../semantic/model.js';
import { writeJoinEnd } from '../../semantic/names.js';
import { answer, defineTool } from '../define-tool.js';
import type { Tool } from '../tool.js';
import { type LookupContext, MOST_LISTED } from './lookup-context.js';

const input = z.object({ table: z.string(), target_table: z.string().nullish() });

export function lookupRelationshipsTool(context: LookupContext): Tool {
  return defineTool({
    name: 'lookup_relationships',
    description: "List a table's joins, or the join path to `target_table`.",
    readOnly: true,
    input,
    async run({ table, target_table }) {
      const { joins } = await context.view();
      if (target_table) {
        const path = joins.path(table, target_table);
        if (!path)
          return {
            text: `No join path found between '${table}' and '${target_table}' within ${MAX_HOPS} hops.`,
          };
        return answer({ table, target_table, join_path: path.map(describe), hops: path.length });
      }
      const found = joins.joinsOf(table);
      if (found.length === 0) return { text: `No relationships found for table '${table}'.` };
      return answer({
        table,
        relationships: found.slice(0, MOST_LISTED).map(describe),
        ...(found.length > MOST_LISTED && {
          note: `These are the first ${MOST_LISTED} of ${found.length} joins. Pass target_table to find another.`,
        }),
      });
    },
  });
}

function describe({ from, to, type, description, required_filter, preferred }: Relationship): JsonObject {
  return {
    from: writeJoinEnd(from),
    to: writeJoinEnd(to),
    type,
    description,
    ...whenSet({ required_filter, preferred }),
  };
}
