// DuckDB opens a folder to every query or to none, so this keeps the folders that views read from a query's own SQL.
import { EngineError } from '../engine-error.js';
import { UNCAPPED } from '../limits.js';
import type { Connection } from './connection.js';

/** Table functions that make their rows from their arguments alone. */
const SELF_CONTAINED = new Set([
  'range',
  'generate_series',
  'unnest',
  'repeat',
  'repeat_row',
  'json_each',
  'json_tree',
]);

/** Every way to name a table or view of this database. */
const IS_STORED = `SELECT 1 FROM system.information_schema.tables WHERE table_catalog = current_database()
  AND system.main.lower($1) IN (
    SELECT system.main.lower(system.main.array_to_string(parts, system.main.chr(0))) FROM (VALUES
      ([table_catalog, table_schema, table_name]), ([table_schema, table_name]),
      (CASE table_schema WHEN 'main' THEN [table_catalog, table_name] END),
      (CASE table_schema WHEN 'main' THEN [table_name] END)) names(parts))`;

interface Node {
  readonly type?: unknown;
  readonly function?: { readonly function_name?: string };
  readonly catalog_name?: string;
  readonly schema_name?: string;
  readonly table_name?: string;
}

const refusal = (): EngineError =>
  new EngineError('permission', 'A query cannot read files itself. Select from a view over them instead.');

/** Judges the query as DuckDB's own parser reads it. */
export async function refuseOwnFiles(link: Connection, sql: string): Promise<void> {
  const { rows } = await link.read('SELECT system.main.json_serialize_sql($1::VARCHAR)', UNCAPPED, [sql]);
  const names = new Set<string>();
  const parsed = JSON.parse(String(rows[0]?.[0]), (_, node: Node | null) => {
    if (
      node?.type === 'TABLE_FUNCTION' &&
      !SELF_CONTAINED.has(node.function?.function_name?.toLowerCase() ?? '')
    )
      throw refusal();
    if (node?.type === 'BASE_TABLE')
      names.add([node.catalog_name, node.schema_name, node.table_name].filter(Boolean).join('\0'));
    return node;
  });
  if (parsed.error) throw new EngineError('invalid', String(parsed.error_message));
  // A name that is no table's is joined with dots and tried as a path, if that gives it an extension.
  for (const name of names)
    if (/[.\0/\\]/.test(name) && (await link.read(IS_STORED, UNCAPPED, [name])).rows.length === 0)
      throw refusal();
}
