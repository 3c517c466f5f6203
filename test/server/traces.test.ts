import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished, vi } from 'vitest';
import { countersign } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { startServe } from '../support/serve.js';
import { makeShop } from './shop.js';
import { eventually, mockServer } from './site.js';

const TRACE_ID = '4bf92f3577b34da6a3ce929d0e0e4736';
const PARENT_ID = '00f067aa0ba902b7';

/** Makes one refused call of a `serve` that has these variables, and stops it. */
async function traced(variables: Record<string, string>, { isSilent = false, awaited = '' } = {}) {
  const posts: { path?: string; type?: string; key: unknown; body: Buffer }[] = [];
  const collector = await mockServer(async (request, response) => {
    const { url: path, headers } = request;
    posts.push({ path, type: headers['content-type'], key: headers['x-key'], body: await buffer(request) });
    if (!isSilent) response.end();
  });
  const { flags, contract } = await makeShop(scratchFolder());
  const token = (
    await countersign(['token', 'create', '--agent', 'support', '--contract', contract])
  ).stdout.trim();
  for (const [name, value] of Object.entries({ OTEL_EXPORTER_OTLP_ENDPOINT: collector, ...variables }))
    vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { origin, stop, log } = await startServe(flags);
  onTestFinished(async () => void (await stop()));
  const params = {
    name: 'run_query',
    arguments: { sql: "SELECT email FROM customers WHERE city = 'Porto'" },
  };
  const response = await fetch(`${origin}/mcp`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      traceparent: `00-${TRACE_ID}-${PARENT_ID}-01`,
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
  });
  expect(await response.text()).toContain('"isError":true');
  await eventually(() => expect(posts.map(({ body }) => body).join()).toContain(awaited));
  const status = await stop();
  return { posts, status, log: log() };
}

it("sends a call's spans, under the caller's trace and with none of its text", async () => {
  const { posts } = await traced(
    {
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      OTEL_EXPORTER_OTLP_HEADERS: 'x-key=secret',
      OTEL_SERVICE_NAME: 'gateway-eu',
      OTEL_BSP_SCHEDULE_DELAY: '10',
    },
    { awaited: 'POST /mcp' },
  );
  expect(posts[0]).toMatchObject({ path: '/v1/traces', key: 'secret' });
  const batches = posts.flatMap(({ body }) => JSON.parse(String(body)).resourceSpans);
  expect(batches[0].resource.attributes).toContainEqual({
    key: 'service.name',
    value: { stringValue: 'gateway-eu' },
  });
  const spans = batches.flatMap(({ scopeSpans }) => scopeSpans).flatMap(({ spans }) => spans);
  const [request, call] = ['POST /mcp', 'countersign.tool'].map((wanted) =>
    spans.find(({ name }) => name === wanted),
  );
  expect(request).toMatchObject({ traceId: TRACE_ID, parentSpanId: PARENT_ID });
  expect(call.traceId).toBe(TRACE_ID);
  expect(call.attributes).toContainEqual({ key: 'countersign.outcome', value: { stringValue: 'blocked' } });
  expect(JSON.stringify(batches)).not.toMatch(/Porto|email|cst_/);
});

it('sends its last spans as it stops, in protobuf by default, and leaves a collector that is silent', async () => {
  const { posts, status, log } = await traced({ OTEL_BSP_SCHEDULE_DELAY: '600000' }, { isSilent: true });
  expect(posts[0]?.type).toBe('application/x-protobuf');
  expect(posts[0]?.body.includes(Buffer.from(TRACE_ID, 'hex'))).toBe(true);
  expect(log).toContain('Traces were not exported');
  expect(log).not.toContain('still waiting');
  expect(status).toBe(0);
});

it.each([
  [{ OTEL_SDK_DISABLED: 'TRUE' }, false],
  [{ OTEL_TRACES_SAMPLER: 'always_off' }, false],
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, true],
])('serves, and sends nothing, under %o', async (variables, warns) => {
  const { posts, log } = await traced(variables);
  expect(posts).toEqual([]);
  expect(log.includes('Traces are not exported')).toBe(warns);
});

it('loads no SDK for traces, metrics or signing in unless it is asked to', async () => {
  const folder = scratchFolder();
  const [hooks, list] = [join(folder, 'hooks.mjs'), join(folder, 'loaded')];
  writeFileSync(
    hooks,
    `import { appendFileSync } from 'node:fs';
     export const load = (url, context, next) => (appendFileSync(${JSON.stringify(list)}, url + '\\n'), next(url, context));`,
  );
  const preload = `import { register } from 'node:module'; register(${JSON.stringify(pathToFileURL(hooks))});`;
  const { stop } = await startServe((await makeShop(folder)).flags, [
    '--import',
    `data:text/javascript,${preload}`,
  ]);
  await stop();
  const loaded = readFileSync(list, 'utf8');
  expect(loaded).toContain('/@opentelemetry/api/');
  expect(loaded).not.toMatch(/@opentelemetry\/(?!api\/)|openid-client/);
});
