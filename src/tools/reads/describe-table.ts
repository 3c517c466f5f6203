import { z } from 'zod';
import type { JsonObject } from '../../common/json.js';
import type { RowFilter } from '../../policy/table-policy.js';
import { type ColumnType, type ForeignKey, fullName } from '../../sql/catalog.js';
import { answer, defineTool } from '../define-tool.js';
import type { Tool } from '../tool.js';
import { visibleForeignKeys } from './foreign-keys.js';
import type { ReadContext } from './read-context.js';
import { tableArguments, tableRefusal, type VisibleTable, visibleTable } from './visible-table.js';

const MAX_STALE_NAMED = 8;
const MAX_LABELS = 100;

const FILTERED_NOTE =
  'Every query sees only your own rows of this table, so a join to it drops the rows that match only others.';

const input = z.object(tableArguments);

export function describeTableTool(context: ReadContext): Tool {
  return defineTool({
    name: 'describe_table',
    description: "Show a table's columns, keys and required filters.",
    readOnly: true,
    input,
    async run(asked) {
      const visible = await visibleTable(context, asked);
      return visible ? answer(describe(context, visible)) : tableRefusal(context, 'describe_table', asked);
    },
  });
}

function describe({ layer }: ReadContext, { access, table, columns }: VisibleTable): JsonObject {
  const declared = layer.describedTable(table.schema, table.name);
  const descriptions = new Map(
    declared?.columns.map(({ name, description }) => [name.toLowerCase(), description]),
  );
  const live = new Set(table.columns.map(({ name }) => name.toLowerCase()));
  const stale = (declared?.columns ?? [])
    .map(({ name }) => name)
    .filter((name) => !live.has(name.toLowerCase()) && !access.isBlocked(table, name));
  const description = declared?.description || table.description;
  const { filtered, masks } = access.policyOf(table);
  const filters = access.rowFilters(table);
  const foreignKeys = visibleForeignKeys(access, table);
  const showKey =
    table.primaryKey.length > 0 && !table.primaryKey.some((name) => access.isBlocked(table, name));
  return {
    schema: table.schema,
    table: table.name,
    ...(description && { description }),
    columns: columns.map(({ name, type, nullable, description: stored }) => {
      const description = descriptions.get(name.toLowerCase()) || stored;
      const mask = masks.get(name.toLowerCase())?.entry.mask;
      if (!mask)
        return { name, type: type.name, nullable, ...labelsJson(type), ...(description && { description }) };
      const givesText =
        type.family !== 'text' && typeof mask === 'string' && mask !== 'year' && mask !== 'nullify';
      return {
        name,
        type: givesText ? 'text' : type.name,
        nullable: nullable || mask === 'nullify',
        masked: typeof mask === 'string' ? mask : 'custom',
        ...(description && { description }),
      };
    }),
    ...(showKey && { primary_key: table.primaryKey }),
    ...(foreignKeys.length > 0 && { foreign_keys: foreignKeys.map(foreignKeyJson) }),
    ...(filtered && { filtered: true, filtered_note: FILTERED_NOTE }),
    ...(filters.length > 0 && { required_filters: filters.map(filterJson) }),
    ...(stale.length > 0 && {
      note: `The semantic layer names columns that the table no longer has: ${stale.slice(0, MAX_STALE_NAMED).join(', ')}.`,
    }),
  };
}

function labelsJson({ members = [] }: ColumnType): JsonObject {
  return {
    ...(members.length > 0 && { values: members.slice(0, MAX_LABELS) }),
    ...(members.length > MAX_LABELS && { more_values: members.length - MAX_LABELS }),
  };
}

function foreignKeyJson({ columns, references, referencedColumns }: ForeignKey): JsonObject {
  return { columns, references: fullName(references), referenced_columns: referencedColumns };
}

function filterJson(filter: RowFilter): JsonObject {
  if (filter.kind === 'required') return { column: filter.column };
  return { column: filter.column, values: filter.kind === 'values' ? filter.values.map(String) : [] };
}
