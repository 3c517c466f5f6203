import { realpathSync } from 'node:fs';
import type { Catalog } from '../sql/catalog.js';
import { parseDatabaseUrl } from './database-url.js';

/** Where a database is, as far as that tells it from a copy of itself. */
export interface Whereabouts {
  readonly isFile: boolean;
  /** A file's real path, or a server's hosts and the database's name. */
  readonly address: string;
}

const THIS_MACHINE = /^(|localhost|127\.[\d.]+|::1|\/(tmp|run|var\/run)(\/.*)?)$/;

/** Null for a database in memory. A port is left out, since a pooler has another. */
export function whereaboutsOf(url: string, catalog: Catalog): Whereabouts | null {
  const location = parseDatabaseUrl(url);
  if ('path' in location)
    return location.path === null ? null : { isFile: true, address: realpathSync(location.path) };
  const given = (name: string): string | undefined =>
    location.parameters.findLast(([each]) => each === name)?.[1];
  const written = given('host') ?? given('socket') ?? location.hosts.map(({ host }) => host).join();
  const hosts = (written || given('hostaddr') || process.env.PGHOST || '').split(',');
  const server =
    hosts
      .filter((host) => !THIS_MACHINE.test(host))
      .sort()
      .join()
      .toLowerCase() || 'localhost';
  // Supabase's one pooler tells its projects apart by the user's name.
  const project = /\.pooler\.supabase\.com$/.test(server) ? `${location.user.split('.')[1]}@` : '';
  return { isFile: false, address: `${project}${server}/${catalog.database ?? catalog.searchPath[0]}` };
}

const LONGEST_ADDRESS = 200;

/** What audit records call a database, such as `postgres:db.example/shop`. It holds no credential. */
export function databaseName(url: string | undefined, catalog: Catalog): string {
  if (url === undefined) return `${catalog.dialect}:${catalog.database ?? 'adapter'}`;
  const address = whereaboutsOf(url, catalog)?.address ?? ':memory:';
  return `${catalog.dialect}:${address.slice(-LONGEST_ADDRESS).replace(/^\p{Surrogate}/u, '')}`;
}
