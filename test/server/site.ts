import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { pino } from 'pino';
import { expect, onTestFinished, vi } from 'vitest';
import type { GatewayOptions } from '../../src/gateway/gateway-options.js';
import { LiveGateway } from '../../src/gateway/live-gateway.js';
import { openSession } from '../../src/gateway/open-session.js';
import { openRuntime } from '../../src/gateway/runtime.js';
import type { Role } from '../../src/identity/identity.js';
import { DEFAULT_SERVER_LIMITS, type ServerLimits } from '../../src/server/limits.js';
import type { ServerOptions } from '../../src/server/site.js';
import { startServer } from '../../src/server/start-server.js';
import { scratchFolder } from '../support/scratch.js';
import { manualClock } from '../support/storage.js';
import { makeShop } from './shop.js';

export const eventually = <Value>(check: () => Value | Promise<Value>) =>
  vi.waitFor(check, { timeout: 60_000, interval: 50 });

export const move = (city: string) => ({ key: { id: 1 }, values: { city } });

export interface Ask {
  readonly token?: string;
  readonly body?: unknown;
  readonly headers?: Record<string, string>;
}

/** `line` is such as `GET /healthz`. */
export async function ask(origin: string, line: string, { token, body, headers }: Ask = {}) {
  const [method, path] = line.split(' ');
  const response = await fetch(origin + path, {
    method,
    headers: {
      'content-type': 'application/json',
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
  const type = response.headers.get('content-type') ?? '';
  const text = type.includes('event-stream')
    ? ((await response.body?.cancel()) ?? '')
    : await response.text();
  return {
    status: response.status,
    headers: response.headers,
    text,
    json: type.includes('json') ? JSON.parse(text) : null,
  };
}

/** A whole gateway and its server, in this process, on a clock that the test moves. */
export async function openSite(
  options: Partial<Omit<ServerOptions, 'limits'>> & { limits?: Partial<ServerLimits> } = {},
  settings: Partial<GatewayOptions> = {},
) {
  const clock = manualClock();
  const { contract, db } = await makeShop(scratchFolder());
  const gateway = await openRuntime({ contract, db, docket: 'memory:', clock, ...settings });
  const { storage } = gateway;
  const logged: string[] = [];
  const log = pino({ level: 'debug' }, { write: (line) => logged.push(line) });
  const limits = { ...DEFAULT_SERVER_LIMITS, ...options.limits };
  const server = await startServer(
    { storage, clock, log, gateway: new LiveGateway(gateway), shown: () => gateway, ...options, limits },
    '127.0.0.1',
    0,
  );
  onTestFinished(async () => {
    await server.close();
    await gateway.close();
  });
  const origin = server.localOrigin;
  const tokenOf = async (role: Role, name: string, tenant = 'default') =>
    (await storage.tokens.create({ role, name, tenant })).token;
  return {
    origin,
    storage,
    clock,
    log,
    logged,
    gateway,
    tokenOf,
    ana: await tokenOf('reviewer', 'ana'),
    ask: (line: string, request?: Ask) => ask(origin, line, request),
    async propose(city: string, { tenant = 'default', principal = 'support' } = {}) {
      const { data } = await openSession(gateway, { principal, tenant }).call('move_customer', move(city));
      expect(data?.status).toBe('pending');
      return String(data?.entryId);
    },
  };
}

export async function connectAgent(origin: string, token: string) {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', origin), { requestInit }));
  onTestFinished(() => client.close());
  return client;
}

export async function watch(origin: string, token: string) {
  const stopping = new AbortController();
  onTestFinished(() => stopping.abort());
  const response = await fetch(`${origin}/api/events`, {
    headers: { authorization: `Bearer ${token}` },
    signal: stopping.signal,
  });
  let text = '';
  const read = async () => {
    for await (const chunk of response.body ?? []) text += Buffer.from(chunk).toString();
  };
  return {
    status: response.status,
    ended: read().catch(() => {}),
    stop: () => stopping.abort(),
    events: () =>
      [...text.matchAll(/event: (.*)\ndata: (.*)\n/g)].map(([, name, data]) => ({
        name,
        ...JSON.parse(data ?? ''),
      })),
  };
}

/** A server of the test's own, on loopback. */
export async function mockServer(listener: RequestListener, port = 0) {
  const server = createServer(listener).listen(port, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
