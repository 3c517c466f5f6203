import { readFileSync, writeFileSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, it, onTestFinished, vi } from 'vitest';
import { countersign } from '../support/cli.js';
import { connectMcp } from '../support/mcp-client.js';
import { scratchFolder } from '../support/scratch.js';
import { startServe } from '../support/serve.js';
import { freshSqliteDocket, openForTest } from '../support/storage.js';
import { makeShop } from './shop.js';
import { move } from './site.js';

const until = (check: () => void) => vi.waitFor(check, { timeout: 20_000, interval: 20 });
const CITIES = { name: 'run_query', arguments: { sql: 'SELECT city FROM customers' } };
const CURRENT = { versionNegotiation: { mode: 'auto' } } as const;

function hearing() {
  const heard: string[][] = [];
  const onChanged = (_error: unknown, tools: { name: string }[] | null) =>
    void heard.push((tools ?? []).map(({ name }) => name));
  return { heard, listChanged: { tools: { onChanged, debounceMs: 0 } } };
}

it('serve reloads under load, tells clients of both protocols, and takes SIGHUP', async () => {
  const shop = await makeShop(scratchFolder());
  const docket = await freshSqliteDocket();
  const { tokens } = await openForTest(docket);
  const server = await startServe([...shop.flags, '--docket', docket, '--rate-limit', '100000']);
  onTestFinished(async () => void (await server.stop()));
  const { token } = await tokens.create({ role: 'agent', name: 'support', tenant: 'default' });
  const url = new URL('/mcp', server.origin);
  const signedIn = { requestInit: { headers: { authorization: `Bearer ${token}` } } };
  const { heard, listChanged } = hearing();
  const current = new Client({ name: 'test', version: '1' }, { ...CURRENT, listChanged });
  const older = new OlderClient({ name: 'test', version: '1' });
  const olderHeard = vi.fn();
  older.setNotificationHandler(ToolListChangedNotificationSchema, olderHeard);
  await older.connect(new OlderTransport(url, signedIn));
  await current.connect(new StreamableHTTPClientTransport(url, signedIn));
  onTestFinished(async () => void (await Promise.all([current.close(), older.close()])));
  expect(current.getNegotiatedProtocolVersion()).toMatch(/^2026/);

  const outcomes: string[] = [];
  const read = async () => {
    const { isError, content } = await current.callTool(CITIES);
    outcomes.push(isError ? (/Violations/.exec(JSON.stringify(content))?.[0] ?? 'failed') : 'rows');
  };
  await read();
  const text = readFileSync(shop.contract, 'utf8');
  writeFileSync(
    shop.contract,
    text
      .replace('[email]', '[email, city]')
      .replace('add_note', 'write_note')
      .replace('fields: { city', 'fields: { region'),
  );
  await vi.waitFor(
    async () => {
      await read();
      expect(outcomes.at(-1)).not.toBe('rows');
    },
    { timeout: 20_000, interval: 1 },
  );
  expect(new Set(outcomes)).toEqual(new Set(['rows', 'Violations']));
  await until(() => expect(heard.at(-1)).toContain('write_note'));
  await until(() => expect(olderHeard).toHaveBeenCalledOnce());
  const { digest } = JSON.parse(
    (await countersign(['digest', '--contract', shop.contract, '--json'])).stdout,
  );
  expect(await (await fetch(`${server.origin}/.well-known/ai-catalog.json`)).text()).toContain(digest);

  process.kill(server.pid as number, 'SIGHUP');
  await until(() => expect(server.log()).toContain(`${digest}, unchanged`));
  expect(await server.stop()).toBe(0);
});

it.each([
  ['current', CURRENT],
  ['older', {}],
])('mcp gains its first write and an inbox, and tells a %s client', async (_age, era) => {
  const shop = await makeShop(scratchFolder());
  const whole = readFileSync(shop.contract, 'utf8');
  writeFileSync(shop.contract, whole.slice(0, whole.indexOf('writes:')));
  const { heard, listChanged } = hearing();
  const agent = await connectMcp([...shop.flags, '--principal', 'support'], {
    client: { ...era, listChanged },
  });
  writeFileSync(shop.contract, whole);
  await until(() => expect(heard.at(-1)).toContain('move_customer'));
  expect((await agent.call('move_customer', move('Braga'))).data.reviewUrl).toMatch(/^http:/);

  writeFileSync(shop.contract, `${whole}  - oops: [`);
  await until(() =>
    expect(agent.log()).toMatch(/^countersign: The contract was not reloaded.*contract\.yml/m),
  );
  expect((await agent.call('run_query', CITIES.arguments)).isError).toBe(false);
});

it('gives a misspelt flag one line', async () => {
  const flags = ['--contract', 'contract.yml', '--db', 'sqlite::memory:', '--prot', '1'];
  const { status, stderr } = await countersign(['serve', ...flags]);
  expect([status, stderr]).toEqual([2, "error: unknown option '--prot' (Did you mean --port?)\n"]);
});
