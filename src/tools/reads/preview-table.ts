import { z } from 'zod';
import { storedName } from '../../policy/names.js';
import type { Dialect } from '../../sql/dialect.js';
import { dialectSpec } from '../../sql/dialects/index.js';
import * as build from '../../sql/syntax/build.js';
import type { Identifier, Query } from '../../sql/syntax/tree.js';
import { clampedInteger } from '../clamped-integer.js';
import { defineTool, refuse } from '../define-tool.js';
import type { Tool } from '../tool.js';
import { budgetedRead } from './budgeted-read.js';
import { rowLayout } from './query-tools.js';
import type { ReadContext } from './read-context.js';
import { tableArguments, tableRefusal, type VisibleTable, visibleTable } from './visible-table.js';

const input = z.object({ ...tableArguments, limit: clampedInteger(5, 100) });

export function previewTableTool(context: ReadContext): Tool {
  const { reader } = context;
  return defineTool({
    name: 'preview_table',
    description: `Show a few of a table's rows.${rowLayout(context)}`,
    readOnly: false,
    input,
    async run({ limit, ...asked }, call) {
      const visible = await visibleTable(context, asked);
      if (!visible) return tableRefusal(context, 'preview_table', asked);
      const { schema, name } = visible.table;
      if (visible.columns.length === 0)
        return refuse(
          'blocked',
          'blocked-column',
          `BLOCKED — preview_table: you may read no column of ${schema}.${name}.`,
        );
      const sql = previewQuery(visible, limit, reader.dialect);
      // The guard judges this query like any other, so it refuses where a required filter has no values.
      return budgetedRead(context, { sql, origin: { tool: 'preview_table', schema, table: name } }, call, {
        heading: { schema, table: name },
        blockedTitle: 'preview_table cannot meet these rules by itself; write a query for run_query',
      });
    },
  });
}

function previewQuery({ table, columns }: VisibleTable, limit: number, dialect: Dialect): Query {
  const named = (name: string): Identifier => storedName(name, dialectSpec(dialect));
  const items = columns.map(({ name }) => build.selectItem(build.column([named(name)])));
  const query = build.selectFrom(items, build.table([named(table.schema), named(table.name)], 0), null);
  query.limit = build.construct('clause', [' LIMIT ', ''], [build.literal('number', String(limit))], 0);
  return query;
}
