import { once } from 'node:events';
import { request } from 'node:http';
import { generateKeyPair, SignJWT } from 'jose';
import { describe, expect, it } from 'vitest';
import { signInLink } from '../../src/server/links.js';
import { connectAgent, mockServer, move, openSite } from './site.js';

type Site = Awaited<ReturnType<typeof openSite>>;

async function signIn(site: Site, body: object) {
  const { status, headers, json } = await site.ask('POST /api/session', { body });
  const setCookie = headers.get('set-cookie') ?? '';
  return { status, setCookie, cookie: setCookie.split(';')[0] ?? '', csrf: json.csrfToken };
}

/** `fetch` would not send a Host of our choosing, or a path as it is written. */
async function rawStatus(
  { origin }: Site,
  path: string,
  headers: Record<string, string> = {},
  body?: string,
) {
  const sent = request(origin, { path, headers, method: body ? 'POST' : 'GET', agent: false });
  const [response] = await once(sent.end(body), 'response');
  response.resume();
  return response.statusCode;
}

describe('signing in', () => {
  it('takes a link once, and a visit to the link does not use it up', async () => {
    const site = await openSite();
    const link = new URL(
      await signInLink(site.storage.signIns, site.origin, { name: 'ana', tenant: 'default' }),
    );
    const code = new URLSearchParams(link.hash.slice(1)).get('code') ?? '';
    expect((await fetch(link)).headers.get('set-cookie')).toBeNull();
    expect((await site.ask('GET /api/session', { token: code })).status).toBe(401);
    const { cookie, setCookie } = await signIn(site, { code });
    expect(setCookie).toMatch(
      new RegExp(`^countersign-${link.port}=.*; Path=/api; HttpOnly; SameSite=Strict`),
    );
    expect((await site.ask('GET /api/session', { headers: { cookie } })).json.name).toBe('ana');
    expect((await signIn(site, { code })).status).toBe(401);
    await site.ask('DELETE /api/session', { headers: { cookie } });
    expect((await site.ask('GET /api/session', { headers: { cookie } })).status).toBe(401);
  });

  it('lets a cookie decide only with its own CSRF token, from its own origin', async () => {
    const site = await openSite();
    const line = `POST /api/entries/${await site.propose('Braga')}/decision`;
    const decide = async (headers: Record<string, string>) =>
      (await site.ask(line, { headers, body: { decision: 'approve' } })).status;
    const { cookie, csrf } = await signIn(site, { token: site.ana });
    const other = await signIn(site, { token: site.ana });
    const spliced = `${cookie.split('.')[0]}.${other.cookie.split('.')[1]}`;
    expect(await decide({ cookie })).toBe(403);
    expect(await decide({ cookie, 'x-csrf-token': other.csrf })).toBe(403);
    expect(await decide({ cookie: spliced, 'x-csrf-token': other.csrf })).toBe(401);
    expect(await decide({ 'x-csrf-token': csrf })).toBe(401);
    for (const origin of ['https://elsewhere.example', 'http://127.0.0.1:1', 'null'])
      expect(await decide({ cookie, 'x-csrf-token': csrf, origin })).toBe(403);
    expect(await decide({ cookie, 'x-csrf-token': csrf, origin: site.origin })).toBe(200);
  });

  it('sets a host-only secure cookie behind TLS', async () => {
    const site = await openSite({ publicUrl: 'https://gateway.example' });
    expect((await signIn(site, { token: site.ana })).setCookie).toMatch(/^__Host-countersign=.*; Secure/);
  });
});

it('answers only to its own names and origin', async () => {
  const site = await openSite({ publicUrl: 'https://gateway.example', allowHost: ['internal'] });
  for (const host of ['gateway.example', 'GATEWAY.example:443', 'internal:80', 'localhost:9', '[::1]:9'])
    expect(await rawStatus(site, '/healthz', { host }), host).toBe(200);
  for (const host of ['rebound.example', 'gateway.example.rebound.example', '127.0.0.1.rebound.example'])
    expect(await rawStatus(site, '/mcp', { host }), host).toBe(403);
  const host = 'gateway.example';
  expect(await rawStatus(site, '/healthz', { host, origin: 'https://gateway.example' })).toBe(200);
  expect(await rawStatus(site, '/healthz', { host, origin: 'http://gateway.example' })).toBe(403);
});

it("serves the page's files and no others", async () => {
  const site = await openSite();
  const [, script] = /src="(\/assets\/[^"]+)"/.exec((await site.ask('GET /')).text) ?? [];
  expect((await site.ask(`GET ${script}`)).headers.get('cache-control')).toContain('immutable');
  for (const path of [
    '/assets/../../index.js',
    '/assets/..%2f..%2findex.js',
    '/assets/%2e%2e%5c',
    '/assets/%00',
    '/index.js',
  ])
    expect(await rawStatus(site, path), path).toBe(404);
});

it('tells a wrong method from a wrong path, and shows a person the inbox', async () => {
  const site = await openSite();
  const wrong = await site.ask('GET /api/entries/any/decision');
  expect([wrong.status, wrong.headers.get('allow')]).toEqual([405, 'POST']);
  expect((await site.ask('PUT /api/session')).headers.get('allow')).toBe('GET, POST, DELETE');
  const headers = { accept: 'text/html,*/*' };
  for (const answer of [await site.ask('GET /queue'), await site.ask('GET /api/queue', { headers })])
    expect([answer.status, answer.json.error.code]).toEqual([404, 'not-found']);
  expect(await site.ask('GET /queue', { headers })).toMatchObject({
    status: 404,
    text: (await site.ask('GET /')).text,
  });
});

it('answers 503 while the keys of the OIDC issuer cannot be had', async () => {
  const issuer = await mockServer((_request, response) => response.writeHead(502).end());
  const site = await openSite({ oidc: { issuer, audience: 'shop', jwksUrl: `${issuer}/keys` } });
  const { privateKey } = await generateKeyPair('ES256');
  const token = await new SignJWT({}).setProtectedHeader({ alg: 'ES256' }).sign(privateKey);
  const { status, json } = await site.ask('POST /mcp', { token });
  expect([status, json.error.code]).toEqual([503, 'issuer-unavailable']);
  expect((await site.ask('GET /api/session', { token: site.ana })).status).toBe(200);
});

describe('a body that reading would change', () => {
  it('is refused if it is not UTF-8, on the API and on MCP', async () => {
    const site = await openSite();
    const path = `/api/entries/${await site.propose('Braga')}/decision`;
    const send = async (to: string, token: string, body: Buffer) => {
      const response = await fetch(site.origin + to, {
        method: 'POST',
        headers: { authorization: `Bearer ${token}` },
        body,
      });
      return `${response.status} ${await response.text()}`;
    };
    const text = '{"decision": "approve", "amendments": {"city": "Évora"}}';
    const latin = Buffer.from(text, 'latin1');
    expect(await send(path, site.ana, latin)).toMatch(/^400 .*UTF-8/);
    expect(await send('/mcp', await site.tokenOf('agent', 'support'), latin)).toMatch(/^400 .*UTF-8/);
    expect(await send(path, site.ana, Buffer.from(`\uFEFF${text}`))).toMatch(/^200 .*"after":"Évora"/);
  });

  it.each([
    ['0.10000000000000000001', true],
    ['5.0000000000000000001', true],
    ['9007199254740993', true],
    ['1e-400', true],
    ['1.50e1', false],
    ['"\\"0.10000000000000000001"', false],
  ])('is refused if parsing rounds a number: %s, %s', async (number, isRefused) => {
    const site = await openSite();
    const { text } = await site.ask(`POST /api/entries/${await site.propose('Braga')}/decision`, {
      token: site.ana,
      body: `{"decision": "approve", "amendments": {"city": ${number}}}`,
    });
    expect(text.includes('A number has more digits')).toBe(isRefused);
  });
});

describe('limits', () => {
  it('refuses a large body, whether or not it states its length', async () => {
    const site = await openSite({ limits: { maxBodyBytes: 1000 } });
    const body = JSON.stringify({ token: 'x'.repeat(1000) });
    const chunked = { 'transfer-encoding': 'chunked' };
    expect(await rawStatus(site, '/api/session', {}, body)).toBe(413);
    expect(await rawStatus(site, '/api/session', chunked, body)).toBe(413);
    expect(await rawStatus(site, '/api/session', chunked, JSON.stringify({ token: site.ana }))).toBe(200);
    expect(
      (await site.ask('POST /mcp', { token: await site.tokenOf('agent', 'support'), body })).status,
    ).toBe(413);
  });

  it("holds each caller to its own rate, and failures to their address's", async () => {
    const site = await openSite({ limits: { rateLimit: 2 } });
    const statuses = async (count: number, token: string) =>
      (await Promise.all(Array.from({ length: count }, () => site.ask('GET /api/session', { token }))))
        .map(({ status }) => status)
        .sort();
    expect(await statuses(11, site.ana)).toEqual([...Array(10).fill(200), 429]);
    expect(await statuses(101, 'wrong')).toEqual([...Array(100).fill(401), 429]);
    expect(await statuses(1, await site.tokenOf('reviewer', 'rui'))).toEqual([200]);
    site.clock.advance(1000);
    expect(await statuses(3, site.ana)).toEqual([200, 200, 429]);
    expect((await site.ask('GET /api/session', { token: site.ana })).headers.get('retry-after')).toBe('1');
  });
});

it('logs who called which route, and no credential or value', async () => {
  const site = await openSite();
  const token = await site.tokenOf('agent', 'support');
  const agent = await connectAgent(site.origin, token);
  await agent.callTool({ name: 'move_customer', arguments: move('Braga') });
  await agent.callTool({
    name: 'run_query',
    arguments: { sql: "SELECT city FROM customers WHERE city = 'Porto'" },
  });
  await agent.callTool({ name: 'Braga' }).catch(() => {});
  await signIn(site, { token: site.ana });
  await site.ask(`GET /api/entries/${site.ana}?code=${site.ana}`, { token: `${token}x` });
  await site.ask(`GET /${site.ana}`);
  expect(site.logged.map((line) => JSON.parse(line))).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ route: '/mcp', status: 200, caller: 'support', tool: 'move_customer' }),
      expect.objectContaining({ route: '/api/entries/:id', status: 401, code: 'unauthenticated' }),
    ]),
  );
  expect(site.logged.join('')).not.toMatch(/cs[tls]_|Braga|Porto/);
});
