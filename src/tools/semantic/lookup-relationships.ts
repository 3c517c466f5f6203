import { z } from 'zod';
import { whenSet } from '../../common/collections.js';
import type { Json, JsonObject } from '../../common/json.js';
import type { JoinPath } from '../../semantic/graph/join-graph.js';
import { writeJoinEnd } from '../../semantic/names.js';
import { answer, defineTool } from '../define-tool.js';
import type { Tool } from '../tool.js';
import { type LookupContext, MOST_LISTED } from './lookup-context.js';
import type { TableJoin } from './table-joins.js';

const MOST_ALTERNATIVES = 5;

const input = z.object({ table: z.string(), target_table: z.string().nullish() });

export function lookupRelationshipsTool(context: LookupContext): Tool {
  return defineTool({
    name: 'lookup_relationships',
    description: "List a table's joins, or the join path to `target_table`.",
    readOnly: true,
    input,
    async run({ table, target_table }) {
      const joins = await context.joins();
      if (target_table) {
        const [path, ...others] = joins.graph.ways(joins.nodeOf(table), joins.nodeOf(target_table));
        if (!path) return { text: `No join path found between '${table}' and '${target_table}'.` };
        return answer({ table, target_table, ...pathJson(path, others) });
      }
      const found = joins.of(table);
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

function pathJson(path: JoinPath<TableJoin>, others: readonly JoinPath<TableJoin>[]): JsonObject {
  const { steps, nodes, repeatsRows, sharesParent } = path;
  const repeated = steps.filter(({ toMany }) => toMany).map(({ to }) => to);
  const notes = [
    repeatsRows &&
      `This path repeats each row of ${nodes[0]} for each matching row of ${repeated.join(' and ')}, which inflates sums and counts. Aggregate first, or use EXISTS.`,
    sharesParent && 'No table links the two: it pairs rows only because they have the same parent.',
    others.length > 0 && 'The alternatives mean other things: choose by the question.',
    others.length > MOST_ALTERNATIVES && 'There are more of them.',
  ];
  return {
    join_path: steps.map(({ edge }) => describe(edge)),
    hops: steps.length,
    ...whenSet<Json>({
      repeats_rows: repeatsRows,
      alternatives: others.slice(0, MOST_ALTERNATIVES).map(alternativeJson),
      note: notes.filter(Boolean).join(' '),
    }),
  };
}

function alternativeJson({ steps, nodes, repeatsRows }: JoinPath<TableJoin>): JsonObject {
  const relationships = steps.map(({ edge }) => edge.relationship);
  return {
    through: nodes.slice(1, -1),
    on: relationships.map(({ from, to }) =>
      from.columns.map((name, at) => `${from.table}.${name} = ${to.table}.${to.columns[at]}`).join(' AND '),
    ),
    ...whenSet<Json>({
      required_filters: relationships.flatMap(({ required_filter }) => required_filter ?? []),
      repeats_rows: repeatsRows,
    }),
  };
}

function describe({ relationship }: TableJoin): JsonObject {
  const { from, to, type, description, required_filter, preferred } = relationship;
  return {
    from: writeJoinEnd(from),
    to: writeJoinEnd(to),
    type,
    description,
    ...whenSet({ required_filter, preferred }),
  };
}
