// The Chinook sample database. SQLite spells its names `main.InvoiceLine`, PostgreSQL `public.invoice_line`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { onPostgres } from './databases.js';
import { sharedData, sharedPath } from './needs.js';
import { scratchFolder } from './scratch.js';
import { freshPostgres } from './servers.js';

export const chinookData = sharedData('samples', 'chinook');

const script = (name: string) => readFileSync(sharedPath('samples', 'chinook', name), 'utf8');

/** Builds a new SQLite file, and returns its `sqlite:` URL. */
export function chinookOnSqlite(folder = scratchFolder()) {
  const path = join(folder, 'chinook.sqlite');
  const database = new DatabaseSync(path);
  database.exec(`BEGIN; ${script('Chinook_Sqlite.sql')}; COMMIT`);
  database.close();
  return `sqlite:${path}`;
}

/** Builds a new PostgreSQL database, and returns its URL. */
export async function chinookOnPostgres() {
  const url = await freshPostgres();
  // The script's opening lines drop, create and connect to a database of their own.
  const [, tablesAndRows] = script('Chinook_PostgreSql.sql').split(/^\\c .*$/m);
  if (!tablesAndRows) throw new Error('The Chinook script has no \\c line.');
  await onPostgres(url, tablesAndRows);
  return url;
}
