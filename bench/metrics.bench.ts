// What it costs to compile a request for metrics, and what the compiled SQL costs beside hand-written SQL.
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDatabase } from '../test/support/databases.js';
import { findProgram, startPostgres } from '../test/support/local-servers.js';
import type { Comparison } from './measure.js';
import { compareCompiling } from './metrics/compiling.js';
import { compareRunning } from './metrics/running.js';

export default async function metrics(): Promise<Comparison[]> {
  if (!findProgram('initdb')) throw new Error('install PostgreSQL');
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  try {
    const comparisons = [
      ...(await compareCompiling(folder)),
      ...(await compareRunning('DuckDB', `duckdb:${join(folder, 'sales.duckdb')}`, folder)),
    ];
    const server = await startPostgres();
    try {
      return [
        ...comparisons,
        ...(await compareRunning('PostgreSQL', await createDatabase(server.url), folder)),
      ];
    } finally {
      await server.stop();
    }
  } finally {
    await rm(folder, { recursive: true });
  }
}
