import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { SetupError } from '../common/setup-error.js';
import { parseServerUrl, type ServerUrl } from './connect/server-url.js';

export interface FileLocation {
  readonly dialect: 'duckdb' | 'sqlite';
  /** Absolute; null for an in-memory database. */
  readonly path: string | null;
}

export type DatabaseLocation = FileLocation | ServerUrl;

const FILE_SCHEMES = new Map<string, FileLocation['dialect']>([
  ['duckdb', 'duckdb'],
  ['sqlite', 'sqlite'],
]);

/** Throws a `SetupError` that does not repeat the URL, since a malformed one can hide a password anywhere. */
export function parseDatabaseUrl(url: string): DatabaseLocation {
  const [, prefix = '', rest = ''] = /^([a-z]+):(.*)$/is.exec(url.trim()) ?? [];
  const scheme = prefix.toLowerCase();
  const fileDialect = FILE_SCHEMES.get(scheme);
  if (fileDialect) return { dialect: fileDialect, path: filePath(scheme, rest) };

  const server = parseServerUrl(url);
  if (server) return server;
  throw new SetupError(
    'The database URL is not understood. Use duckdb:PATH, sqlite:PATH, postgres://USER@HOST/NAME, mysql://USER@HOST/NAME or trino://USER@HOST/CATALOG.',
  );
}

function filePath(scheme: string, rest: string): string | null {
  const path = rest.replace(/^\/\//, '');
  if (path === ':memory:' || path === '/:memory:') return null;
  if (path === '')
    throw new SetupError(`The database URL names no file. Use ${scheme}:PATH or ${scheme}::memory:.`);
  // An MCP client starts the gateway with no shell to expand the tilde.
  return path.startsWith('~/') ? resolve(homedir(), path.slice(2)) : resolve(path);
}

/** The URL with any password replaced by `***`. */
export function redactUrl(url: string): string {
  return url
    .replace(/([?&](?:[\w-]*(?:password|passphrase|pwd|token)\d?|[\w-]*%[\w%-]*)=)[^&]*/gi, '$1***')
    .replace(/([?&]ssl=)[^&]*(?:key|passphrase)[^&]*/gi, '$1***')
    .replace(/^(\s*[\w+:]+:\/\/[^:/]*):.*@/s, '$1:***@');
}

/** The same database, named so that the working directory does not matter. */
export function absoluteUrl(url: string): string {
  const location = parseDatabaseUrl(url);
  return 'path' in location ? `${location.dialect}:${location.path ?? ':memory:'}` : url;
}
