import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { createReviews } from '../../src/writes/review/reviews.js';
import { countersign, programPath } from '../support/cli.js';
import { findProgram } from '../support/local-servers.js';
import { connectMcp } from '../support/mcp-client.js';
import { describeWith } from '../support/needs.js';
import { relayTo } from '../support/relay.js';
import { scratchFolder } from '../support/scratch.js';
import { startServe } from '../support/serve.js';
import { freshPostgres, postgresServer } from '../support/servers.js';
import { freshSqliteDocket, onDocket, openForTest } from '../support/storage.js';
import { makeShop } from './shop.js';
import { ask, connectAgent, eventually, move } from './site.js';

const READ = { sql: 'SELECT city FROM customers' };
const SOON = ['--shutdown-seconds', '2'];

async function serving(flags: string[], docket: string, through = docket) {
  const storage = await openForTest(docket);
  const server = await startServe([...flags, '--docket', through, ...SOON]);
  onTestFinished(async () => void (await server.stop('SIGKILL')));
  const { token } = await storage.tokens.create({ role: 'agent', name: 'support', tenant: 'default' });
  const agent = await connectAgent(server.origin, token);
  const call = async (name: string, input: Record<string, unknown>) =>
    (await agent.callTool({ name, arguments: input })).structuredContent as Record<string, unknown>;
  return { ...server, storage, call };
}

/** `mcp`, with no client library to kill it when it is slow to stop. */
async function piping(flags: string[]) {
  const child = spawn(process.execPath, [programPath, 'mcp', '--principal', 'support', ...flags, ...SOON]);
  const closed = once(child, 'close');
  onTestFinished(() => void child.kill('SIGKILL'));
  let log = '';
  child.stderr.on('data', (chunk) => {
    log += chunk;
  });
  const lines = createInterface(child.stdout);
  let id = 0;
  const request = async (method: string, params: object) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
    return JSON.parse((await once(lines, 'line'))[0]).result;
  };
  const clientInfo = { name: 'test', version: '1' };
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  return {
    log: () => log,
    call: async (name: string, input: object) =>
      (await request('tools/call', { name, arguments: input })).structuredContent,
    stop: async () => child.kill() && (await closed)[0],
  };
}

function silence(relay: Awaited<ReturnType<typeof relayTo>>) {
  relay.newOnes = 'hang';
  relay.silence();
}

describeWith([postgresServer], 'told to stop', () => {
  it('serve ends while its Docket is silent, and counts the records that it loses', async () => {
    const docket = await freshPostgres();
    const relay = await relayTo(docket);
    const { call, stop, log } = await serving((await makeShop(scratchFolder())).flags, docket, relay.url);
    // Records wait in the gateway while the chain is locked.
    const holder = new pg.Client(docket);
    onTestFinished(() => holder.end());
    await holder.connect().then(() => holder.query('BEGIN; SELECT FROM countersign.audit_head FOR UPDATE'));
    for (let n = 0; n < 3; n++) expect(await call('run_query', READ)).toMatchObject({ row_count: 2 });
    silence(relay);
    expect(await stop()).toBe(2);
    expect(log()).toMatch(/at --shutdown-seconds.* 3 audit records of reads or refusals were not stored/);
  });

  it('mcp does the same', async () => {
    const relay = await relayTo(await freshPostgres());
    const { call, stop, log } = await piping([
      ...(await makeShop(scratchFolder())).flags,
      '--docket',
      relay.url,
    ]);
    await call('list_tables', {});
    silence(relay);
    expect(await call('run_query', READ)).toMatchObject({ row_count: 2 });
    expect(await stop()).toBe(2);
    expect(log()).toMatch(/at --shutdown-seconds.* 1 audit record of a read or refusal was not stored/);
  });

  it.each(['serve', 'mcp'])(
    '%s ends while the database is silent under an approved write, which the next gateway runs',
    async (command) => {
      const { contract, db, flags } = await makeShop(scratchFolder(), await freshPostgres());
      const [relay, docket] = [await relayTo(db), await freshSqliteDocket()];
      const relayed = ['--contract', contract, '--db', relay.url];
      const gateway = await (command === 'serve'
        ? serving(relayed, docket)
        : piping([...relayed, '--docket', docket]));
      const { entryId } = await gateway.call('move_customer', move('Braga'));
      const storage = await openForTest(docket);
      const holder = new pg.Client(db);
      await holder.connect().then(() => holder.query('BEGIN; SELECT FROM customers FOR UPDATE'));
      await createReviews({ storage }).decide({ role: 'reviewer', name: 'ana', tenant: 'default' }, entryId, {
        decision: 'approve',
      });
      const waiting =
        "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
      await eventually(async () => expect(await onDocket(db, waiting)).toHaveLength(1));
      silence(relay);
      expect(await gateway.stop()).toBe(0);
      expect(gateway.log()).toMatch(/No audit record is lost.*approved write/);

      relay.drop();
      await holder.end();
      await serving(flags, docket);
      await eventually(async () =>
        expect(await onDocket(db, "SELECT FROM customers WHERE city = 'Braga'")).toHaveLength(1),
      );
    },
  );
});

async function withholdsWhileFull(docket: string, setFull: (isFull: boolean, pid?: number) => unknown) {
  const { call, log, pid, origin, storage, stop } = await serving(
    (await makeShop(scratchFolder())).flags,
    docket,
  );
  const outages = () => log().split('rows are withheld').length - 1;
  const fill = async () => {
    const before = outages();
    await storage.audit.flush();
    await setFull(true, pid);
    expect(await call('run_query', READ)).toMatchObject({ row_count: 2 });
    await eventually(() => expect(outages()).toBe(before + 1));
  };
  await fill();
  for (let n = 0; n < 3; n++) {
    const answer = await call('run_query', READ);
    expect(answer).toMatchObject({ code: 'docket-unavailable' });
    expect(JSON.stringify(answer)).not.toContain('Porto');
  }
  expect((await ask(origin, 'GET /healthz')).status).toBe(503);

  await setFull(false, pid);
  await eventually(async () => expect((await ask(origin, 'GET /healthz')).status).toBe(200));
  expect(await call('run_query', READ)).toMatchObject({ row_count: 2 });
  await eventually(async () =>
    expect((await storage.audit.list({ tenant: 'default', kinds: ['read'], limit: 9 })).items).toHaveLength(
      2,
    ),
  );

  await fill();
  expect(await stop()).toBe(2);
  expect(log()).toContain('1 audit record of a read or refusal was not stored');
  expect((await storage.audit.verify()).ok).toBe(true);
}

const prlimit = { present: findProgram('prlimit') !== undefined, remedy: "install util-linux's prlimit" };

describeWith([prlimit], 'a SQLite Docket whose files cannot grow', () => {
  it('withholds rows, says so, and recovers', async () =>
    withholdsWhileFull(await freshSqliteDocket(), (isFull, pid) =>
      execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${isFull ? 1 : 'unlimited'}:`]),
    ));
});

describeWith([postgresServer], 'a PostgreSQL Docket that reports a full disk', () => {
  it('withholds rows, says so, and recovers', async () => {
    const docket = await freshPostgres();
    const full = `CREATE OR REPLACE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
      CREATE TRIGGER no_space BEFORE INSERT ON countersign.audit EXECUTE FUNCTION no_space()`;
    await withholdsWhileFull(docket, (isFull) =>
      onDocket(docket, isFull ? full : 'DROP TRIGGER no_space ON countersign.audit'),
    );
  });
});

it('keeps the budget of mcp in the Docket, so that a restart does not renew it', async () => {
  const { contract, flags } = await makeShop(scratchFolder());
  appendFileSync(contract, 'resources: { max_retries: 1 }\n');
  const first = await connectMcp([...flags, '--no-inbox', '--principal', 'support']);
  await first.call('run_query', { sql: 'DELETE FROM customers' });
  await first.kill();
  const second = await connectMcp([...flags, '--no-inbox', '--principal', 'support']);
  expect((await second.call('run_query', READ)).data).toMatchObject({ code: 'budget-exceeded' });
});

it('resumes a dropped webhook from the command line', async () => {
  const docket = await freshSqliteDocket();
  const outbox = await (await openForTest(docket)).outbox('hook');
  await outbox.drop();
  expect(await countersign(['docket', 'resume-webhooks', '--docket', docket])).toMatchObject({
    status: 0,
    stdout: 'Resumed 1 receiver.\n',
  });
  expect(await outbox.state()).toBe('open');
});
