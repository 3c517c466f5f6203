import { realpathSync } from 'node:fs';
import type { Catalog } from '../sql/catalog.js';
import { parseDatabaseUrl } from './database-url.js';

/** Where a database is, as far as that tells it from a copy of itself. */
export interface Whereabouts {
  readonly isFile: boolean;
  /** A file's real path, or a server's hosts and the database's name. */
  readonly address: string;
}

const THIS_MACHINE = /^(|localhost|127\.[\d.]+|::1|\/.*)$/;

/** Null for a database in memory. A port is left out, since a pooler has another. */
export function whereaboutsOf(url: string, catalog: Catalog): Whereabouts | null {
  const location = parseDatabaseUrl(url);
  if ('path' in location)
    return location.path === null ? null : { isFile: true, address: realpathSync(location.path) };
  const named = location.parameters.findLast(([name]) => name === 'host')?.[1].split(',');
  const hosts = (named ?? location.hosts.map(({ host }) => host)).filter((host) => !THIS_MACHINE.test(host));
  const server = hosts.toSorted().join().toLowerCase() || 'localhost';
  return { isFile: false, address: `${server}/${catalog.database ?? catalog.searchPath[0]}` };
}
