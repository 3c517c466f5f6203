import { randomBytes } from 'node:crypto';
import { inject } from 'vitest';
import { createDatabase } from './databases.js';
import { onTrino } from './local-trino.js';
import type { Need } from './needs.js';

export const postgresServer: Need = {
  present: inject('postgresUrl') !== null,
  remedy: 'install PostgreSQL, or set COUNTERSIGN_TEST_POSTGRES to the URL of a throwaway server',
};

export const mysqlServer: Need = {
  present: inject('mysqlUrl') !== null,
  remedy: 'install MariaDB, or set COUNTERSIGN_TEST_MYSQL to the URL of a throwaway server',
};

export const freshPostgres = () => createDatabase(inject('postgresUrl') ?? '');

export const freshMysql = () => createDatabase(inject('mysqlUrl') ?? '');

export const trinoServer: Need = {
  present: inject('trinoUrl') !== null,
  remedy: "set COUNTERSIGN_TEST_TRINO_HOME to a folder in which conda-forge's trino-server is installed",
};

export const trinoUrl = (path: string) => `${inject('trinoUrl')}/${path}`;

/** A new schema of the `memory` catalog, which these statements fill. */
export async function freshTrino(...statements: string[]) {
  const schema = `countersign_${randomBytes(6).toString('hex')}`;
  const url = trinoUrl(`memory/${schema}`);
  for (const sql of [`CREATE SCHEMA ${schema}`, ...statements]) await onTrino(url, sql);
  return { url, schema };
}
