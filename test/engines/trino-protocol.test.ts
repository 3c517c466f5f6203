// What a real coordinator cannot be made to do on demand, from a stand-in. test/trino has the real one.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { parseServerUrl, type ServerUrl } from '../../src/engines/connect/server-url.js';
import { trinoAddress } from '../../src/engines/trino/address.js';
import { TrinoLink } from '../../src/engines/trino/link.js';
import { runStatement } from '../../src/engines/trino/statement.js';
import { openGateway, parseContract } from '../../src/index.js';
import { faultOf, LIMITS } from './subjects.js';

type Answer = (response: ServerResponse, request: IncomingMessage) => void;

const addressOf = (url: string) => trinoAddress(parseServerUrl(url) as ServerUrl);
const columns = [{ name: 'n', type: 'bigint', typeSignature: { rawType: 'bigint', arguments: [] } }];
const page =
  (next: number | null, ...values: number[]): Answer =>
  (response) =>
    response.end(
      JSON.stringify({
        id: 'q',
        columns,
        data: values.map((n) => [n]),
        nextUri: next && `http://inner.invalid/v1/q/${next}`,
      }),
    );
const status =
  (code: number, headers = {}): Answer =>
  (response) =>
    response.writeHead(code, headers).end();
const hangUp: Answer = (_, request) => request.socket.destroy();

async function standIn(...answers: Answer[]) {
  const seen: string[] = [];
  const server = createServer((request, response) => {
    seen.push(`${request.method} ${request.url}`);
    (answers.shift() ?? status(204))(response, request);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const link = new TrinoLink(
    addressOf(`trino://me@127.0.0.1:${(server.address() as AddressInfo).port}/hive`),
  );
  onTestFinished(() => {
    link.close();
    server.close();
  });
  return { seen, read: (limits = {}) => runStatement(link, 'SELECT 1', { ...LIMITS, ...limits }) };
}

it("asks again when the server is busy or hangs up, and only ever of the URL's host", async () => {
  const { seen, read } = await standIn(
    status(503),
    page(1),
    status(502),
    status(429),
    page(2, 1),
    hangUp,
    page(null, 2),
  );
  expect((await read()).rows).toEqual([[1], [2]]);
  expect(seen.map((line) => line.split('/').at(-1))).toEqual([
    'statement',
    'statement',
    '1',
    '1',
    '1',
    '2',
    '2',
  ]);
});

it('waits as long as Retry-After says, within its time limit, and then cancels', async () => {
  const { seen, read } = await standIn(page(1), status(429, { 'Retry-After': '3600' }));
  expect(await faultOf(read({ timeoutMs: 2000 }))).toBe('timeout');
  expect(seen.slice(1)).toEqual(['GET /v1/q/1', 'DELETE /v1/q/1']);
});

it('fetches no page past the cap, and cancels the query', async () => {
  const { seen, read } = await standIn(page(1, 1), page(2, 2, 3));
  expect(await read({ maxRows: 2 })).toMatchObject({ rows: [[1], [2]], cutBy: 'rows' });
  expect(seen.at(-1)).toBe('DELETE /v1/q/2');
});

it.each([
  [status(404), 'may have restarted'],
  [status(307, { Location: '/elsewhere' }), 'HTTP 307'],
  [((response) => response.end('<html>')) as Answer, "not one of Trino's"],
])('fails, and does not just end, when a later page is lost', async (answer, message) => {
  await expect((await standIn(page(1, 1), answer)).read()).rejects.toThrow(message);
});

it('encrypts whenever there is a secret to send', () => {
  expect(addressOf('trino://me@h/hive')).toMatchObject({ port: 8080, tls: null });
  for (const url of [
    'trino://me:pw@h/hive',
    'jdbc:trino://h/hive?accessToken=t',
    'trino://me@h/hive?ssl=true',
  ])
    expect(addressOf(url)).toMatchObject({ port: 443, tls: { roots: 'system', checksHost: true } });
});

it.each([
  ['trino://me:pw@h/hive?SSL=false', 'unencrypted'],
  ['trino://me@h', 'must name a catalog'],
  ['trino://h/hive', 'names no user'],
  ['trino://me@h/hive?roles=admin', '"roles"'],
])('refuses %s', (url, message) => {
  expect(() => addressOf(url)).toThrow(message);
});

it('refuses a contract with writes before it connects', async () => {
  const writes = [{ name: 'close', table: 'sales.orders', operation: 'delete', key: ['id'] }];
  const contract = parseContract({ name: 'sales', semantic: { allowed_tables: [] }, writes });
  await expect(
    openGateway({ contract, db: 'trino://me@warehouse.invalid/hive', docket: 'memory:' }),
  ).rejects.toThrow(/Trino cannot carry out writes: .* could run twice/);
});
