import { inject } from 'vitest';
import type { Database } from '../../../src/engines/engine.js';
import { openDatabase } from '../../../src/engines/open-database.js';
import { createDatabase, onMysql, onPostgres } from '../../support/databases.js';
import { freshTrino, mysqlServer, postgresServer } from '../../support/servers.js';

export const ENGINES = [
  { dialect: 'duckdb', needs: [] },
  { dialect: 'sqlite', needs: [] },
  { dialect: 'postgres', needs: [postgresServer] },
  { dialect: 'mysql', needs: [mysqlServer] },
] as const;

/** Trino's tests run apart. */
export type EngineName = (typeof ENGINES)[number]['dialect'] | 'trino';

/** A new database, and the schema that its unqualified tables are in. */
export async function openWith(dialect: EngineName, setupSql: string, writable = false) {
  if (dialect === 'duckdb' || dialect === 'sqlite') {
    const url = `${dialect}::memory:`;
    return { database: await openDatabase({ url, setupSql, writable }), schema: 'main', url };
  }
  if (dialect === 'trino') {
    const { url, schema } = await freshTrino();
    return { database: await openDatabase({ url }), schema, url };
  }
  const url = await createDatabase(inject(dialect === 'mysql' ? 'mysqlUrl' : 'postgresUrl') ?? '');
  await (dialect === 'mysql' ? onMysql : onPostgres)(url, setupSql);
  return {
    database: await openDatabase({ url, writable }),
    schema: dialect === 'mysql' ? new URL(url).pathname.slice(1) : 'public',
    url,
  };
}

/** The column names and the rows, which are sorted since their order may be unspecified. */
export async function read({ engine }: Database, sql: string) {
  const { columns, rows } = await engine.read(sql, {
    timeoutMs: 30_000,
    maxRows: 100_000,
    maxBytes: 50_000_000,
  });
  return { columns: columns.map(({ name }) => name), rows: rows.map((row) => JSON.stringify(row)).sort() };
}
