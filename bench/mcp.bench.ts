// A ten-row read and start-up over MCP stdio, against DBHub; and the start-up of `check`, against bare Node.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { DatabaseSync } from '@photostructure/sqlite';
import { createDatabase, onPostgres } from '../test/support/databases.js';
import { startPostgres } from '../test/support/local-servers.js';
import { readParts } from './mcp/read-parts.js';
import { type Comparison, formatMs, median, takeTurns } from './measure.js';

const PROGRAM = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const READS_PER_ROUND = 100;
const STARTS = 7;
const TENANTS = ['acme', 'globex'];
const TABLE = `
  CREATE TABLE orders (id INTEGER PRIMARY KEY, tenant TEXT, customer TEXT, total NUMERIC(10, 2), card TEXT);
  INSERT INTO orders VALUES ${Array.from({ length: 1000 }, (_, id) => `(${id}, '${TENANTS[id % 2]}', 'customer ${id}', ${id}.25, '4111')`).join(', ')};`;

/** No two are alike, so no cache of queries helps. The policy adds for us the filter that DBHub's query spells out. */
const sqlOf = (count: number, filter = '') =>
  `SELECT id, customer, total FROM orders WHERE ${filter}id >= ${count % 900} AND total < ${1000 + count} ORDER BY id LIMIT 10`;

const contractOn = (schema: string) => ({
  name: 'bench',
  semantic: {
    allowed_tables: [{ schema, tables: ['orders'] }],
    rules: [
      {
        name: 'cards',
        description: 'cards',
        enforcement: 'block',
        query_check: { blocked_columns: ['card'] },
      },
    ],
  },
  callers: { attributes: { shop: { type: 'text' } } },
  access: { rows: [{ table: `${schema}.orders`, where: 'tenant = :shop' }] },
});
const CALLER = ['--principal', 'ann', '--attribute', 'shop=acme'];

interface Server {
  readonly args: string[];
  readonly tool: string;
  readonly filter?: string;
}

async function connect({ args, tool, filter }: Server) {
  const client = new Client({ name: 'bench', version: '1' });
  const start = performance.now();
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  await client.listTools();
  const readyMs = performance.now() - start;
  let reads = 0;
  const read = async () => {
    const reply = await client.callTool({ name: tool, arguments: { sql: sqlOf(reads++, filter) } });
    if (reply.isError) throw new Error(`${tool} failed: ${JSON.stringify(reply)}`);
    return reply;
  };
  const first = JSON.stringify(await read());
  if (!first.includes('customer 18')) throw new Error(`${tool} did not return the rows: ${first}`);
  const readMany = async () => {
    for (let count = 0; count < READS_PER_ROUND; count++) await read();
  };
  return { readyMs, readMany, close: () => client.close() };
}

function compare(name: string, ours: number, theirs: number, peer: string, limit: number): Comparison {
  return {
    name,
    ours: formatMs(ours),
    baseline: `${formatMs(theirs)}, ${peer}`,
    target: `at most ${limit}× (${(ours / theirs).toFixed(2)}×)`,
    met: ours <= theirs * limit,
  };
}

async function againstDbhub(engine: string, ours: Server, theirs: Server, limit: number) {
  const ready = { ours: [] as number[], theirs: [] as number[] };
  for (let start = 0; start < STARTS; start++)
    for (const [side, server] of [
      ['ours', ours],
      ['theirs', theirs],
    ] as const) {
      const { readyMs, close } = await connect(server);
      ready[side].push(readyMs);
      await close();
    }
  const [a, b] = [await connect(ours), await connect(theirs)];
  try {
    const reads = await takeTurns({ ours: a.readMany, theirs: b.readMany }, { warmUp: 20, rounds: 21 });
    return [
      compare(
        `${engine}: a ten-row read`,
        reads.ours / READS_PER_ROUND,
        reads.theirs / READS_PER_ROUND,
        'DBHub',
        limit,
      ),
      compare(`${engine}: \`mcp\` ready`, median(ready.ours), median(ready.theirs), 'DBHub', 1),
    ];
  } finally {
    await Promise.all([a.close(), b.close()]);
  }
}

export default async function mcp(): Promise<Comparison[]> {
  const dbhub = process.env.COUNTERSIGN_BENCH_DBHUB;
  if (!dbhub)
    throw new Error(
      'install @bytebase/dbhub@0.21.2 elsewhere, and set COUNTERSIGN_BENCH_DBHUB to its dist/index.js',
    );
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  const contractFor = (schema: string) => {
    const file = join(folder, `${schema}.json`);
    writeFileSync(file, JSON.stringify(contractOn(schema)));
    return ['--contract', file, ...CALLER];
  };
  const ours = (schema: string, db: string) => ({
    args: [PROGRAM, 'mcp', ...contractFor(schema), '--db', db],
    tool: 'run_query',
  });
  const theirs = (dsn: string) => ({
    args: [dbhub, '--transport', 'stdio', '--dsn', dsn],
    tool: 'execute_sql',
    filter: "tenant = 'acme' AND ",
  });
  const parts = (engine: string, schema: string, db: string) =>
    readParts(engine, db, contractOn(schema), sqlOf);
  const postgres = await startPostgres();
  try {
    const file = join(folder, 'shop.sqlite');
    const sqlite = new DatabaseSync(file);
    sqlite.exec(TABLE);
    sqlite.close();
    const url = await createDatabase(postgres.url);
    await onPostgres(url, `${TABLE} ANALYZE;`);
    const check = [PROGRAM, 'check', ...contractFor('main'), sqlOf(0)];
    const node = (args: string[]) => () => execFileSync(process.execPath, args, { stdio: 'ignore', env: {} });
    const starts = await takeTurns({ check: node(check), bare: node(['-e', '']) }, { warmUp: 3, rounds: 21 });
    return [
      ...(await againstDbhub('PostgreSQL', ours('public', url), theirs(`${url}?sslmode=disable`), 1)),
      ...(await parts('PostgreSQL', 'public', url)),
      ...(await againstDbhub('SQLite', ours('main', `sqlite:${file}`), theirs(`sqlite://${file}`), 1.25)),
      ...(await parts('SQLite', 'main', `sqlite:${file}`)),
      compare('`check` with no database', starts.check, starts.bare, 'bare `node`', 3),
    ];
  } finally {
    await postgres.stop();
    rmSync(folder, { recursive: true });
  }
}
