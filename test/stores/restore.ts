import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onPostgres } from '../support/databases.js';
import { projectRoot } from '../support/needs.js';

/** Puts the Docket of a folder of fixtures at `url`. */
export async function restore(folder: string, url: string) {
  const fixture = (name: string) => join(projectRoot, 'test', 'stores', 'fixtures', folder, name);
  const store = url.startsWith('sqlite:') ? 'sqlite' : 'postgres';
  if (store === 'sqlite') copyFileSync(fixture('docket.sqlite'), url.slice('sqlite:'.length));
  else await onPostgres(url, readFileSync(fixture('docket.sql'), 'utf8'));
  const stored = JSON.parse(readFileSync(fixture(`${store}.json`), 'utf8'));
  return { stored, shop: fixture(`${store}-shop.sqlite`) };
}
