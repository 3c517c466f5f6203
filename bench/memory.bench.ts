// What a query over ten million rows, cut at the cap, adds to the peak memory of the gateway's process.
import { execFileSync } from 'node:child_process';
import { createDatabase } from '../test/support/databases.js';
import { findProgram, startMariadb, startPostgres } from '../test/support/local-servers.js';
import { type Comparison, formatMs, nodeWithOwnPeak } from './measure.js';

const TARGET_MB = 100;
const DIGITS = `WITH d AS (${Array.from({ length: 10 }, (_, n) => `SELECT ${n} AS n`).join(' UNION ALL ')})`;
const rowsOf = (tables: string) =>
  `${DIGITS} SELECT a.n, '${'x'.repeat(100)}' AS filler FROM ${[...tables].map((alias) => `d ${alias}`).join(', ')}`;

// A process's peak never falls, so each engine has a fresh one.
const PROGRAM = `
  const { openDatabase } = await import('${new URL('../dist/engines/open-database.js', import.meta.url)}');
  const [url, ...queries] = process.argv.slice(1);
  const { engine, close } = await openDatabase({ url });
  const runs = [];
  for (const sql of queries) {
    const start = performance.now();
    const { cutBy } = await engine.read(sql, { maxRows: 1000, maxBytes: 2 ** 20, timeoutMs: 60000 });
    runs.push({ cutBy, ms: performance.now() - start, peakMb: process.resourceUsage().maxRSS / 1024 });
  }
  await close();
  console.log(JSON.stringify(runs));`;

function measure(name: string, url: string): Comparison {
  const args = ['--input-type=module', '-e', PROGRAM, url, rowsOf('a'), rowsOf('abcdefg')];
  const [small, large] = JSON.parse(execFileSync(...nodeWithOwnPeak(args), { encoding: 'utf8' }));
  const added = large.peakMb - small.peakMb;
  return {
    name: `${name}: ten million rows, cut at 1,000`,
    ours: `${large.peakMb.toFixed(0)} MB peak, in ${formatMs(large.ms)}`,
    baseline: `${small.peakMb.toFixed(0)} MB peak after ten rows`,
    target: `adds under ${TARGET_MB} MB (${added.toFixed(1)} MB)`,
    met: added < TARGET_MB && large.cutBy === 'rows',
  };
}

export default async function memory(): Promise<Comparison[]> {
  const comparisons = [measure('DuckDB', 'duckdb::memory:'), measure('SQLite', 'sqlite::memory:')];
  for (const [name, program, start] of [
    ['PostgreSQL', 'initdb', startPostgres],
    ['MariaDB', 'mariadbd', startMariadb],
  ] as const) {
    if (!findProgram(program)) throw new Error(`install ${name}`);
    const server = await start();
    try {
      comparisons.push(measure(name, await createDatabase(server.url)));
    } finally {
      await server.stop();
    }
  }
  return comparisons;
}
