import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { countersign } from '../support/cli.js';
import { onPostgres } from '../support/databases.js';
import { describeWith } from '../support/needs.js';
import { flagsFor } from '../support/roles.js';
import { scratchFolder } from '../support/scratch.js';
import { startServe } from '../support/serve.js';
import { freshPostgres, postgresServer } from '../support/servers.js';
import { freshSqliteDocket, openForTest } from '../support/storage.js';
import { makeShop } from './shop.js';
import { ask, connectAgent, eventually, mockServer, move, watch } from './site.js';

async function serving(flags: string[] = [], postgresUrl?: string) {
  const shop = await makeShop(scratchFolder(), postgresUrl);
  const docket = await freshSqliteDocket();
  const storage = await openForTest(docket);
  const server = await startServe([...(await flagsFor(shop)), '--docket', docket, ...flags]);
  onTestFinished(async () => void (await server.stop()));
  const tokenOf = async (name: string, tenant = 'default', role: 'agent' | 'reviewer' = 'agent') =>
    (await storage.tokens.create({ role, name, tenant })).token;
  return { ...server, ...shop, docket, storage, tokenOf };
}

const CLIENTS = {
  async current(origin: string, token: string) {
    const client = await connectAgent(origin, token);
    expect(client.getNegotiatedProtocolVersion()).toMatch(/^2026/);
    return {
      client,
      call: (name: string, input: Record<string, unknown>, signal?: AbortSignal) =>
        client.callTool({ name, arguments: input }, { signal }),
    };
  },
  async older(origin: string, token: string) {
    const client = new OlderClient({ name: 'test', version: '1' });
    await client.connect(
      new OlderTransport(new URL('/mcp', origin), {
        requestInit: { headers: { authorization: `Bearer ${token}` } },
      }),
    );
    onTestFinished(() => client.close());
    return {
      client,
      call: (name: string, input: Record<string, unknown>, signal?: AbortSignal) =>
        client.callTool({ name, arguments: input }, undefined, { signal }),
    };
  },
};

/** Makes every read of `customers` wait. */
async function lockCustomers(db: string) {
  const holder = new pg.Client(db);
  await holder.connect();
  onTestFinished(() => holder.end());
  await holder.query('BEGIN; LOCK TABLE customers');
  const waiting =
    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
  return {
    release: () => holder.query('ROLLBACK'),
    untilWaiting: (count: number) =>
      eventually(async () => expect(await onPostgres(db, waiting)).toHaveLength(count)),
  };
}

const READ = { sql: 'SELECT city FROM customers ORDER BY id' };

describeWith([postgresServer], 'serve on PostgreSQL', () => {
  it.each(['current', 'older'] as const)(
    "serves the %s client as its token's principal and tenant, and stops a cancelled query",
    async (era) => {
      const { origin, tokenOf, db } = await serving([], await freshPostgres());
      const token = await tokenOf('support', 'acme');
      const [one, two] = [await CLIENTS[era](origin, token), await CLIENTS[era](origin, token)];

      // Both calls have the same request id, and only one is cancelled.
      const lock = await lockCustomers(db);
      const cancelling = new AbortController();
      const cancelled = one.call('run_query', READ, cancelling.signal).catch(() => 'cancelled');
      await lock.untilWaiting(1);
      const kept = two.call('run_query', READ);
      await lock.untilWaiting(2);
      cancelling.abort();
      await lock.untilWaiting(1);
      await lock.release();
      expect(await cancelled).toBe('cancelled');
      expect((await kept).structuredContent).toMatchObject({ rows: [['Porto'], ['Faro']] });

      expect(one.client.getInstructions()).toContain('customers');
      expect((await one.client.listTools()).tools.map(({ name }) => name)).toContain('move_customer');
      const confined = await CLIENTS[era](origin, await tokenOf('field-agent'));
      expect(await confined.call('run_query', READ)).toMatchObject({
        isError: true,
        structuredContent: { kind: 'blocked' },
      });
      const filed = await one.call('move_customer', move('Braga'));
      const { json } = await ask(origin, 'GET /api/entries', {
        token: await tokenOf('ana', 'acme', 'reviewer'),
      });
      expect(json.items).toMatchObject([{ proposer: 'support', tenant: 'acme' }]);
      expect(JSON.stringify(filed.content)).toContain(`${origin}/entries/${json.items[0].entryId}`);
    },
  );

  it('finishes a call under way when told to stop, ends its streams, and keeps the audit record', async () => {
    const { origin, tokenOf, db, stop, storage, log } = await serving(
      ['--shutdown-seconds', '100'],
      await freshPostgres(),
    );
    const agent = await CLIENTS.current(origin, await tokenOf('support'));
    const stream = await watch(origin, await tokenOf('ana', 'default', 'reviewer'));
    const lock = await lockCustomers(db);
    const reading = agent.call('run_query', READ);
    await lock.untilWaiting(1);
    const stopped = stop();
    await stream.ended;
    await lock.release();
    expect((await reading).structuredContent).toMatchObject({ row_count: 2 });
    expect(await stopped).toBe(0);
    expect((await storage.audit.list({ tenant: 'default', kinds: ['read'], limit: 9 })).items).toHaveLength(
      1,
    );
    expect(
      log()
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).msg),
    ).toContain('stopping');
  });

  it('cuts off a call that outlasts the grace', async () => {
    const { origin, tokenOf, db, stop } = await serving(['--shutdown-seconds', '0'], await freshPostgres());
    const agent = await CLIENTS.current(origin, await tokenOf('support'));
    const lock = await lockCustomers(db);
    const reading = agent.call('run_query', READ).catch(() => 'cut off');
    await lock.untilWaiting(1);
    expect([await stop(), await reading]).toEqual([0, 'cut off']);
    await lock.untilWaiting(0);
  });
});

describe('serve', () => {
  it('maps the claims of a JWT, and names the issuer to a client that has none', async () => {
    const keys = await generateKeyPair('ES256');
    const published = { keys: [await exportJWK(keys.publicKey)] };
    const issuer: string = await mockServer((request, response) =>
      response.end(
        JSON.stringify(request.url === '/keys' ? published : { issuer, jwks_uri: `${issuer}/keys` }),
      ),
    );
    const oidc = [
      '--oidc-issuer',
      issuer,
      '--oidc-audience',
      'shop',
      '--oidc-tenant-claim',
      'org',
      '--oidc-reviewer',
      'groups=approvers',
    ];
    const { origin } = await serving(oidc);
    const sign = (claims: object) =>
      new SignJWT({ iss: issuer, aud: 'shop', org: 'acme', ...claims })
        .setProtectedHeader({ alg: 'ES256' })
        .setExpirationTime('1h')
        .sign(keys.privateKey);

    const refused = await ask(origin, 'POST /mcp', { token: await sign({ sub: 'support', aud: 'another' }) });
    const [, metadata = ''] =
      /resource_metadata="(.*?)"/.exec(refused.headers.get('www-authenticate') ?? '') ?? [];
    expect(await (await fetch(metadata)).json()).toMatchObject({
      resource: `${origin}/mcp`,
      authorization_servers: [issuer],
    });
    await (await CLIENTS.current(origin, await sign({ sub: 'support' }))).call(
      'move_customer',
      move('Braga'),
    );
    const { json } = await ask(origin, 'GET /api/entries', {
      token: await sign({ sub: 'ana', groups: ['approvers'] }),
    });
    expect(json.items).toMatchObject([{ proposer: 'support', tenant: 'acme' }]);
  });

  it('refuses malformed MCP requests, and goes on serving', async () => {
    const { origin, tokenOf } = await serving();
    const token = await tokenOf('support');
    const headers = { accept: 'application/json, text/event-stream' };
    for (const body of ['', '{', 'null', '7', '{}', '[{"jsonrpc":"2.0","id":1,"method":"ping"}]'])
      expect((await ask(origin, 'POST /mcp', { token, headers, body })).status, body).toBe(400);
    const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
    const body = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"move_customer","arguments":{"key":{"id":1},"values":{"city":${deep}}}}}`;
    const response = await fetch(`${origin}/mcp`, {
      method: 'POST',
      body,
      headers: { ...headers, 'content-type': 'application/json', authorization: `Bearer ${token}` },
    });
    expect(await response.text()).toContain('"isError":true');
    expect((await (await CLIENTS.current(origin, token)).call('run_query', READ)).isError).toBeUndefined();
  });

  it('exits 2 with the cause when it cannot run as told', async () => {
    const { flags } = await makeShop(scratchFolder());
    const { port } = new URL(await mockServer(() => {}));
    const cases: [string[], RegExp][] = [
      [['--port', port], /is in use/],
      [['--port', '0', '--public-url', 'https://gateway.example/path'], /no path/],
      [['--port', '0', '--oidc-audience', 'shop'], /--oidc-issuer/],
    ];
    for (const [more, message] of cases)
      expect(await countersign(['serve', ...flags, ...more])).toMatchObject({
        status: 2,
        stdout: '',
        stderr: expect.stringMatching(message),
      });
  });
});
