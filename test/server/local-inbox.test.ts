import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { userInfo } from 'node:os';
import { expect, it, onTestFinished } from 'vitest';
import { countersign, programPath } from '../support/cli.js';
import { connectMcp } from '../support/mcp-client.js';
import { scratchFolder } from '../support/scratch.js';
import { makeShop } from './shop.js';
import { ask, eventually, mockServer, move } from './site.js';

async function proposing(flags: string[], city = 'Braga') {
  const agent = await connectMcp([...flags, '--principal', 'support']);
  const { text, data } = await agent.call('move_customer', move(city));
  const link = /http:\S+/.exec(text)?.[0];
  return { ...agent, entryId: data.entryId, origin: link ? new URL(link).origin : '' };
}

async function follow(printed: string) {
  const { origin, hash } = new URL(printed.trim());
  const { headers, json } = await ask(origin, 'POST /api/session', {
    body: Object.fromEntries(new URLSearchParams(hash.slice(1))),
  });
  return {
    origin,
    name: json.name,
    headers: { cookie: headers.get('set-cookie')?.split(';')[0] ?? '', 'x-csrf-token': json.csrfToken },
  };
}

it('shares one inbox between the processes of a Docket, and keeps its links working', async () => {
  const { flags, contract } = await makeShop(scratchFolder());
  const first = await proposing(flags);
  const second = await proposing(flags, 'Faro');
  expect(second.origin).toBe(first.origin);
  const { origin, headers } = await follow(
    (await countersign(['inbox', '--contract', contract, '--reviewer', 'ana'])).stdout,
  );
  expect(origin).toBe(first.origin);

  await first.kill();
  await eventually(() => ask(origin, 'GET /healthz'));
  await ask(origin, `POST /api/entries/${first.entryId}/decision`, {
    headers,
    body: { decision: 'approve' },
  });
  expect(
    (await second.call('get_write_status', { entryId: first.entryId, wait_seconds: 30 })).data.execution,
  ).toBe('executed');
  expect((await ask(origin, 'POST /mcp', { headers })).status).toBe(404);

  await second.client.close();
  expect((await proposing(flags, 'Beja')).origin).toBe(origin);
});

it('agrees on one inbox when processes start together', async () => {
  const { flags } = await makeShop(scratchFolder());
  const agents = await Promise.all(['A', 'B', 'C'].map((city) => proposing(flags, city)));
  expect(new Set(agents.map(({ origin }) => origin)).size).toBe(1);
  expect((await ask(agents[0]?.origin ?? '', 'GET /healthz')).status).toBe(200);
});

it('gives another Docket an inbox of its own, even when both ask for one port', async () => {
  const [one, other] = [await makeShop(scratchFolder()), await makeShop(scratchFolder())];
  const first = await proposing(one.flags);
  const second = await proposing([...other.flags, '--port', new URL(first.origin).port], 'Faro');
  expect(second.origin).not.toBe(first.origin);
  const { origin, name, headers } = await follow(
    (await countersign(['inbox', '--contract', other.contract])).stdout,
  );
  expect([origin, name]).toEqual([second.origin, userInfo().username]);
  expect((await ask(origin, 'GET /api/entries', { headers })).json.items).toMatchObject([
    { entryId: second.entryId },
  ]);
  expect((await ask(first.origin, 'GET /api/entries', { headers })).status).toBe(401);
});

it('points no link at a program that has taken the port, and serves an inbox itself when asked', async () => {
  const { flags, contract } = await makeShop(scratchFolder());
  const agent = await proposing(flags);
  await agent.kill();
  await mockServer(
    (_request, response) => response.end('{"status":"ok","proof":"guess"}'),
    Number(new URL(agent.origin).port),
  );
  const refused = await countersign(['inbox', '--contract', contract]);
  expect(refused).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('--serve') });

  const child = spawn(process.execPath, [programPath, 'inbox', '--contract', contract, '--serve']);
  onTestFinished(() => void child.kill());
  const { origin, headers } = await follow(String(await once(child.stdout, 'data')));
  expect(origin).not.toBe(agent.origin);
  expect((await ask(origin, `GET /api/entries/${agent.entryId}`, { headers })).json.status).toBe('pending');
  expect((await ask(origin, 'GET /api/contract', { headers })).json.name).toBe('shop');
  child.kill();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

it('serves no inbox with --no-inbox, and still calls the webhook', async () => {
  const { flags, contract } = await makeShop(scratchFolder());
  let calls = 0;
  const url = await mockServer((_request, response) => response.end(String(++calls)));
  const agent = await proposing([
    ...flags,
    '--no-inbox',
    '--webhook-url',
    url,
    '--webhook-secret',
    'a-secret-of-some-length',
  ]);
  expect(agent.origin).toBe('');
  expect((await countersign(['inbox', '--contract', contract])).status).toBe(2);
  await eventually(() => expect(calls).toBe(1));
});

it('writes nothing but MCP to standard output, and exits when its input ends', async () => {
  const { flags } = await makeShop(scratchFolder());
  expect(await countersign(['mcp', ...flags])).toMatchObject({
    status: 0,
    stdout: '',
    stderr: expect.stringContaining('The inbox is at'),
  });
});
