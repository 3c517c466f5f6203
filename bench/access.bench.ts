// What an access policy costs a read on each engine, and what many callers cost in memory.
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDatabase } from '../test/support/databases.js';
import { findProgram, startMariadb, startPostgres } from '../test/support/local-servers.js';
import { compareCallers } from './access/callers.js';
import { compareReads } from './access/reads.js';
import { fillShop, withRowLevelSecurity } from './access/shop.js';
import type { Comparison } from './measure.js';

async function onServers() {
  const comparisons: Comparison[] = [];
  for (const [name, program, start] of [
    ['PostgreSQL', 'initdb', startPostgres],
    ['MariaDB', 'mariadbd', startMariadb],
  ] as const) {
    if (!findProgram(program)) throw new Error(`install ${name}`);
    const server = await start();
    try {
      const url = await createDatabase(server.url);
      await fillShop(url);
      const nativeUrl = name === 'PostgreSQL' ? await withRowLevelSecurity(url) : undefined;
      comparisons.push(...(await compareReads(name, url, nativeUrl)));
    } finally {
      await server.stop();
    }
  }
  return comparisons;
}

async function onFiles() {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  const [sqlite, duckdb] = [`sqlite:${join(folder, 'shop.sqlite')}`, `duckdb:${join(folder, 'shop.duckdb')}`];
  try {
    await fillShop(sqlite);
    await fillShop(duckdb);
    return [
      ...(await compareReads('SQLite', sqlite)),
      ...(await compareReads('DuckDB', duckdb)),
      compareCallers(folder, sqlite),
    ];
  } finally {
    await rm(folder, { recursive: true });
  }
}

export default async function access(): Promise<Comparison[]> {
  return [...(await onServers()), ...(await onFiles())];
}
