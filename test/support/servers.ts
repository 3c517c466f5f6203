import { inject } from 'vitest';
import { createDatabase } from './databases.js';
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
