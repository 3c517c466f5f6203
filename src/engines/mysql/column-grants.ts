import type { TableName } from '../../sql/catalog.js';
import { EngineError } from '../engine-error.js';
import type { MysqlLink } from './link.js';

const NAME = '`((?:[^`]|``)+)`';
const COLUMN_GRANT = new RegExp(`^GRANT .*\\(.*\\).* ON (${NAME}\\.${NAME}) TO `, 's');

/**
 * The tables of which the user may read only some columns. The server hides the others, and their keys.
 * Unlike `information_schema`, SHOW GRANTS includes what the user has through a role.
 */
export async function partlyGrantedTables(link: MysqlLink): Promise<TableName[]> {
  const tables: TableName[] = [];
  for (const [grant] of await link.command('SHOW GRANTS')) {
    const [, quoted, schema = '', name = ''] = COLUMN_GRANT.exec(String(grant)) ?? [];
    if (quoted && !(await mayReadAll(link, quoted)))
      tables.push({ schema: schema.replaceAll('``', '`'), name: name.replaceAll('``', '`') });
  }
  return tables;
}

async function mayReadAll(link: MysqlLink, table: string): Promise<boolean> {
  try {
    await link.prepareOnly(`SELECT * FROM ${table}`);
    return true;
  } catch (error) {
    // A grant outlives its table.
    if (error instanceof EngineError && (error.fault === 'permission' || error.fault === 'invalid'))
      return false;
    throw error;
  }
}
