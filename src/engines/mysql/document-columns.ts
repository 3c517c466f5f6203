// MariaDB's JSON is LONGTEXT with a check, which `information_schema` hides from a role with grants on single tables.
import { groupBy } from '../../common/collections.js';
import type { OwnQuery } from '../catalog-parts.js';
import { EngineError } from '../engine-error.js';

interface Column {
  readonly db: string;
  readonly tab: string;
  readonly name: string;
  readonly base: string;
}

const quoted = (name: string): string => `\`${name.replaceAll('`', '``')}\``;

async function definitionOf(query: OwnQuery, table: string): Promise<string> {
  try {
    const [row] = await query<{ 'Create Table'?: string }>(`SHOW CREATE TABLE ${table}`);
    return row?.['Create Table'] ?? '';
  } catch (error) {
    // The role has only some of its columns, or it has just been dropped.
    if (error instanceof EngineError && ['permission', 'invalid', 'runtime'].includes(error.fault)) return '';
    throw error;
  }
}

export async function documentColumns<Each extends Column>(
  query: OwnQuery,
  columns: readonly Each[],
): Promise<Set<Each>> {
  const documents = new Set<Each>();
  const candidates = columns.filter(({ base }) => base === 'longtext');
  for (const [table, own] of groupBy(candidates, ({ db, tab }) => `${quoted(db)}.${quoted(tab)}`)) {
    const definition = await definitionOf(query, table);
    for (const column of own)
      if (definition.includes(`CHECK (json_valid(${quoted(column.name)}))`)) documents.add(column);
  }
  return documents;
}
