import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { openStorage } from '../../../src/stores/open-storage.js';
import { countersign } from '../../support/cli.js';
import { scratchFolder } from '../../support/scratch.js';
import { startServe } from '../../support/serve.js';

export const fixture = (name: string) => join(import.meta.dirname, '..', 'fixtures', name);

export const MOVE = {
  values: { street: 'Rua do Souto 7', city: 'Braga', postal_code: '4700-329' },
  evidence: ['SELECT ship_street AS street, ship_city AS city FROM orders WHERE id = 105'],
  reason: 'Inês wrote that she has moved. Her latest order went to the new address.',
};

export const ACCOUNT_CHANGE = {
  plan: 'plus',
  active: true,
  renews_on: '2027-01-31',
  seen_at: '2026-05-01T09:30:00Z',
  points: 250,
  rate: '0.15',
  credit: '20.00',
  settings: { theme: 'dark', digest: ['weekly'] },
  note: 'Prefers phone',
  nickname: null,
};

/** Lets a test pass a deadline at the moment of its choosing, by moving the server's clock on. */
function movableClock(folder: string) {
  const [module, file] = [join(folder, 'clock.mjs'), join(folder, 'minutes')];
  let ahead = 0;
  const advance = (minutes: number) => {
    ahead += minutes;
    writeFileSync(`${file}.new`, String(ahead));
    renameSync(`${file}.new`, file);
  };
  advance(0);
  writeFileSync(
    module,
    `import { readFileSync } from 'node:fs';
     const now = () => Date.now() + 60_000 * readFileSync(${JSON.stringify(file)}, 'utf8');
     globalThis.Date = new Proxy(Date, {
       construct: (real, given, made) => Reflect.construct(real, given.length > 0 ? given : [now()], made),
     });`,
  );
  return {
    nodeArgs: ['--import', pathToFileURL(module).href],
    advance,
    now: () => new Date(Date.now() + 60_000 * ahead),
  };
}

const IN_MEMORY = [
  '--contract',
  fixture('contract.yml'),
  '--db',
  'duckdb::memory:',
  '--setup',
  fixture('shop.sql'),
];

/** One built `serve` for the suite. Each test calls the result for a tenant of its own. */
export function serveShop(prepare = async () => IN_MEMORY) {
  const folder = scratchFolder();
  const docket = `sqlite:${join(folder, 'docket.sqlite')}`;
  const clock = movableClock(folder);
  let flags: string[];
  const start = (more: string[]) => startServe([...flags, '--docket', docket, ...more], clock.nodeArgs);
  let server: Awaited<ReturnType<typeof startServe>>;
  let storage: Awaited<ReturnType<typeof openStorage>>;
  let tenants = 0;
  beforeAll(async () => {
    flags = await prepare();
    server = await start([]);
    storage = await openStorage(docket, { clock });
  });
  afterAll(async () => {
    await storage?.close();
    await server?.stop();
  });

  return async ({ principal = 'support-agent' } = {}) => {
    const tenant = tenants++ === 0 ? 'default' : `tenant-${tenants}`;
    const { origin } = server;
    const credential = (name: string, role: 'agent' | 'reviewer' = 'reviewer') =>
      storage.tokens.create({ role, name, tenant });
    const bearer = async (name: string, role?: 'agent') => ({
      Authorization: `Bearer ${(await credential(name, role)).token}`,
    });
    const agent = new Client({ name: 'test', version: '1' });
    const requestInit = { headers: await bearer(principal, 'agent') };
    await agent.connect(new StreamableHTTPClientTransport(new URL('/mcp', origin), { requestInit }));
    onTestFinished(() => agent.close());
    const call = async (name: string, input: Record<string, unknown>) => {
      const { structuredContent, content } = await agent.callTool({ name, arguments: input });
      return { ...(structuredContent as Record<string, unknown>), text: JSON.stringify(content) };
    };
    const propose = async (write: string, input: Record<string, unknown>) => {
      const answer = await call(write, { reason: 'The customer asked for it.', ...input });
      expect(answer, answer.text).toHaveProperty('entryId');
      return String(Reflect.get(answer, 'entryId'));
    };
    return {
      origin,
      credential,
      call,
      propose,
      proposeMove: (id: number) => propose('update_customer_address', { key: { id }, ...MOVE }),
      rows: async (sql: string) => Reflect.get(await call('run_query', { sql }), 'rows'),
      statusOf: (entryId: string) => call('get_write_status', { entryId }),
      revoke: (tokenId: string) => storage.tokens.revoke(tokenId),
      advanceMinutes: clock.advance,
      link: (name: string) => storage.signIns.createLink({ name, tenant }),
      async printedLink(name: string) {
        const printed = await countersign([
          'inbox',
          '--docket',
          docket,
          '--reviewer',
          name,
          '--tenant',
          tenant,
        ]);
        return printed.stdout.trim();
      },
      /** Another reviewer, who uses the terminal. */
      docket: async (...args: string[]) =>
        countersign(['docket', ...args, '--docket', docket, '--token', (await credential('omar')).token]),
      async api(path: string) {
        const text = await (await fetch(`${origin}/api/${path}`, { headers: await bearer('omar') })).text();
        return { text, json: JSON.parse(text) };
      },
      /** Another reviewer, who uses the API. */
      async decideAs(name: string, entryId: string, decision: object, statuses = [200]) {
        const response = await fetch(`${origin}/api/entries/${entryId}/decision`, {
          method: 'POST',
          headers: { ...(await bearer(name)), 'Content-Type': 'application/json' },
          body: JSON.stringify(decision),
        });
        const answer = await response.text();
        expect(statuses, answer).toContain(response.status);
        return answer;
      },
      async whileServerIsDown(work: () => Promise<void>) {
        await server.stop();
        await work();
        server = await start(['--port', new URL(origin).port]);
      },
    };
  };
}

export type Shop = Awaited<ReturnType<ReturnType<typeof serveShop>>>;
