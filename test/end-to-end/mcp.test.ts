import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { createdWith, type EngineName } from '../engines/subjects.js';
import { SHOP, shopContract } from '../gateway/shop.js';
import { countersign, programPath } from '../support/cli.js';
import { onPostgres } from '../support/databases.js';
import { connectMcp } from '../support/mcp-client.js';
import { describeWith } from '../support/needs.js';
import { flagsFor } from '../support/roles.js';
import { scratchFolder } from '../support/scratch.js';
import { postgresServer } from '../support/servers.js';

const WRITES = [
  { name: 'set_price', table: 'main.plans', operation: 'update', key: ['name'], fields: { price: {} } },
];
const PROPOSAL = { key: { name: 'pro' }, values: { price: 35 } };

async function shop(engine: EngineName, contract?: object) {
  const db = await createdWith(engine, SHOP);
  const file = join(scratchFolder(), 'contract.json');
  const save = (contract?: object) => writeFileSync(file, JSON.stringify(shopContract(db, { contract })));
  save(contract);
  return { db, file, save, flags: await flagsFor({ contract: file, db }) };
}

it('lists only tools with something to offer, and marks only the lookups read-only', async () => {
  const { client } = await connectMcp((await shop('sqlite')).flags);
  const { tools } = await client.listTools();
  expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint]))).toEqual(
    {
      list_tables: true,
      describe_table: true,
      preview_table: undefined,
      inspect_query: true,
      run_query: undefined,
    },
  );
  expect(client.getInstructions()).toContain('main.plans');
});

it('gives dates that do not move with the time zone of the gateway', async () => {
  const agent = await connectMcp((await shop('duckdb')).flags, { env: { TZ: 'Asia/Shanghai' } });
  const { data } = await agent.call('run_query', {
    sql: "SELECT DATE '2025-03-01', TIMESTAMP '2025-03-01 00:30:00'",
  });
  expect(data.rows).toEqual([['2025-03-01', '2025-03-01T00:30:00']]);
});

it.each(['\n', ''])(
  'answers the calls that are piped in before the end of input, which ends in %j',
  async (end) => {
    const { flags } = await shop('sqlite', { writes: WRITES, resources: { token_budget: 5000 } });
    const clientInfo = { name: 'pipe', version: '1' };
    const call = (id: number, name: string, input: object) => ({
      id,
      method: 'tools/call',
      params: { name, arguments: input },
    });
    const messages = [
      {
        id: 1,
        method: 'initialize',
        params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo },
      },
      { method: 'notifications/initialized' },
      call(2, 'run_query', { sql: 'SELECT 7' }),
      call(3, 'run_query', {
        sql: 'WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n FROM t) SELECT count(*) FROM t',
      }),
      { method: 'notifications/cancelled', params: { requestId: 3 } },
      call(4, 'set_price', PROPOSAL),
    ];
    const input = messages.map((message) => JSON.stringify({ jsonrpc: '2.0', ...message })).join('\n') + end;
    const { status, stdout } = spawnSync(process.execPath, [programPath, 'mcp', ...flags, '--no-inbox'], {
      input,
      encoding: 'utf8',
    });
    const replies = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(Object.fromEntries(replies.map(({ id, result }) => [id, result]))).toMatchObject({
      1: { instructions: expect.stringContaining('<token_budget>5000') },
      2: { structuredContent: { rows: [[7]] } },
      4: { structuredContent: { status: 'pending' } },
    });
    expect(status).toBe(0);
  },
);

describe.each([
  { era: 'an older', versionNegotiation: { mode: 'legacy' } },
  { era: 'a current', versionNegotiation: { mode: 'auto' } },
] as const)('$era client that opens links', ({ versionNegotiation }) => {
  it('is offered the inbox once, and the write stands when it declines', async () => {
    const { flags } = await shop('sqlite', { writes: WRITES });
    const agent = await connectMcp([...flags, '--port', '0'], {
      client: { versionNegotiation, capabilities: { elicitation: { url: {} } } },
    });
    const offered: unknown[] = [];
    agent.client.setRequestHandler('elicitation/create', ({ params }) => {
      offered.push(params);
      return { action: 'decline' };
    });
    const { data, text } = await agent.call('set_price', PROPOSAL);
    expect(data).toMatchObject({ status: 'pending', replayed: false });
    expect(text).toContain('Nothing has changed yet');
    await agent.call('set_price', PROPOSAL);
    expect(offered).toMatchObject([{ mode: 'url', url: expect.stringContaining(String(data.entryId)) }]);
  });
});

it('fails an approved write when the contract no longer declares any', async () => {
  const { flags, file, save } = await shop('sqlite', { writes: WRITES });
  const before = await connectMcp([...flags, '--no-inbox']);
  const entryId = String((await before.call('set_price', PROPOSAL)).data.entryId);
  await before.client.close();
  const token = (
    await countersign(['token', 'create', '--reviewer', 'rita', '--contract', file])
  ).stdout.trim();
  await countersign(['docket', 'approve', entryId, '--token', token, '--contract', file]);
  save();
  const after = await connectMcp([...flags, '--no-inbox']);
  expect((await after.call('get_write_status', { entryId, wait_seconds: 50 })).data.execution).toBe('failed');
  expect(
    (await after.call('run_query', { sql: "SELECT price FROM plans WHERE name = 'pro'" })).data.rows,
  ).toEqual([[30]]);
});

describeWith([postgresServer], 'a cancelled call', () => {
  it('stops its query in the database', async () => {
    const { flags, db } = await shop('postgres', { resources: { max_query_time_seconds: 600 } });
    const { client } = await connectMcp(flags);
    const running = async () =>
      (
        await onPostgres(
          db,
          "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND state = 'active' AND query LIKE '%endless%' AND pid <> pg_backend_pid()",
        )
      ).length;
    const sql =
      'WITH RECURSIVE endless(n) AS (SELECT 1 UNION ALL SELECT n FROM endless) SELECT COUNT(*) FROM endless';
    const abort = new AbortController();
    const call = client.callTool({ name: 'run_query', arguments: { sql } }, { signal: abort.signal });
    await vi.waitFor(async () => expect(await running()).toBe(1), 60_000);
    abort.abort();
    await expect(call).rejects.toThrow();
    await vi.waitFor(async () => expect(await running()).toBe(0), 60_000);
  });
});
