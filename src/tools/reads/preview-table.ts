import { z } from 'zod';
import { filterLiteral } from '../../guard/filters/pin-value.js';
import type { Dialect } from '../../sql/dialect.js';
import { printExpression } from '../../sql/print/print.js';
import { quoteName } from '../../sql/print/quote.js';
import { clampedInteger } from '../clamped-integer.js';
import { defineTool, refuse } from '../define-tool.js';
import type { Tool } from '../tool.js';
import { budgetedRead } from './budgeted-read.js';
import { rowLayout } from './query-tools.js';
import type { ReadContext } from './read-context.js';
import { tableArguments, tableRefusal, type VisibleTable, visibleTable } from './visible-table.js';

const input = z.object({ ...tableArguments, limit: clampedInteger(5, 100) });

export function previewTableTool(context: ReadContext): Tool {
  const { caller, reader } = context;
  return defineTool({
    name: 'preview_table',
    description: `Show a few of a table's rows.${rowLayout(context)}`,
    readOnly: false,
    input,
    async run({ schema, table: name, limit }, { signal }) {
      const visible = await visibleTable(context, { schema, name });
      if (!visible) return tableRefusal('preview_table', { schema, name });
      if (visible.columns.length === 0)
        return refuse(
          'blocked',
          'blocked-column',
          `BLOCKED — preview_table: you may read no column of ${schema}.${name}.`,
        );
      const sql = previewSql(visible, limit, reader.dialect);
      // The guard judges this query like any other, so it refuses where a required filter has no values.
      return budgetedRead(
        context,
        { sql, caller, signal },
        {
          heading: { schema: visible.table.schema, table: visible.table.name },
          blockedTitle: 'preview_table cannot meet these rules by itself; write a query for run_query',
        },
      );
    },
  });
}

function previewSql(visible: VisibleTable, limit: number, dialect: Dialect): string {
  const quoted = (name: string): string => quoteName(name, dialect);
  const { table, columns } = visible;
  const conditions = [...allowedLiterals(visible, dialect)]
    .filter(([, literals]) => literals.length > 0)
    .map(([column, literals]) => `${quoted(column)} IN (${literals.join(', ')})`);
  const where = conditions.length > 0 ? ` WHERE ${conditions.join(' AND ')}` : '';
  return `SELECT ${columns.map(({ name }) => quoted(name)).join(', ')} FROM ${quoted(table.schema)}.${quoted(table.name)}${where} LIMIT ${limit}`;
}

/** For each filtered column, the values that every rule on it allows. */
function allowedLiterals({ access, table }: VisibleTable, dialect: Dialect): Map<string, string[]> {
  const byColumn = new Map<string, string[]>();
  for (const filter of access.rowFilters(table)) {
    if (filter.kind !== 'values') continue;
    const type = table.columns.find(({ name }) => name === filter.column)?.type ?? null;
    const literals = new Set(
      filter.values
        .flatMap((value) => filterLiteral(value, type) ?? [])
        .map((literal) => printExpression(literal, dialect)),
    );
    byColumn.set(
      filter.column,
      (byColumn.get(filter.column) ?? [...literals]).filter((literal) => literals.has(literal)),
    );
  }
  return byColumn;
}
