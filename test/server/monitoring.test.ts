import { spawn } from 'node:child_process';
import { once, setMaxListeners } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { onPostgres } from '../support/databases.js';
import { findProgram, freePort } from '../support/local-servers.js';
import { describeWith } from '../support/needs.js';
import { relayTo } from '../support/relay.js';
import { scratchFolder } from '../support/scratch.js';
import { freshPostgres, postgresServer } from '../support/servers.js';
import { makeShop } from './shop.js';
import { ask, connectAgent, eventually, openSite } from './site.js';

const metricsToken = 'the-operators-own-token';
type Site = Awaited<ReturnType<typeof openSite>>;

async function scrape(site: Site) {
  const { text } = await site.ask('GET /metrics', { token: metricsToken });
  return Object.fromEntries(
    [...text.matchAll(/^([^#].*) (\S+)$/gm)].map(([, series, value]) => [series, Number(value)]),
  );
}

/** Two reads, a refusal, a failure and a name that is no tool's. */
async function makeCalls(site: Site) {
  const agent = await connectAgent(site.origin, await site.tokenOf('agent', 'support'));
  for (const column of ['city', 'region', 'email'])
    await agent.callTool({ name: 'run_query', arguments: { sql: `SELECT ${column} FROM customers` } });
  await agent.callTool({ name: 'run_query', arguments: {} });
  await agent.callTool({ name: 'Braga' }).catch(() => {});
}

it("logs each call's outcome, and the reason for each 401", async () => {
  const site = await openSite();
  await makeCalls(site);
  const { id, token } = await site.storage.tokens.create({ role: 'agent', name: 'old', tenant: 'default' });
  await site.storage.tokens.revoke(id);
  for (const bearer of [undefined, token, `${token}0`, 'a.b.c'])
    await site.ask('POST /mcp', { token: bearer });
  const lines = site.logged.map((line) => JSON.parse(line));
  expect(
    lines.filter(({ tool }) => tool).map(({ status, tool, outcome, code }) => [status, tool, outcome, code]),
  ).toEqual([
    [200, 'run_query', 'ok', undefined],
    [200, 'run_query', 'ok', undefined],
    [200, 'run_query', 'blocked', 'blocked-column'],
    [200, 'run_query', 'error', 'invalid-arguments'],
    [200, 'unknown', 'error', 'unknown-tool'],
  ]);
  expect(
    lines.filter(({ status }) => status === 401).map(({ outcome, reason }) => `${outcome}: ${reason}`),
  ).toEqual([
    'blocked: The request has no bearer token or cookie.',
    `blocked: The token ${id} is revoked.`,
    'blocked: The token is not one of this Docket.',
    'blocked: The token is not a stored one, and no --oidc-issuer is set.',
  ]);
});

describe('/metrics', () => {
  it("is for the operator's token alone, which opens nothing else", async () => {
    const site = await openSite({ metricsToken });
    for (const token of [undefined, site.ana, await site.tokenOf('agent', 'support'), `${metricsToken}x`])
      expect((await site.ask('GET /metrics', { token })).status).toBe(401);
    for (const line of ['GET /api/entries', 'POST /mcp'])
      expect((await site.ask(line, { token: metricsToken })).status).toBe(401);
    expect((await (await openSite()).ask('GET /metrics', { token: metricsToken })).status).toBe(401);
  });

  it("follows the queue of every tenant, and the executor's lag", async () => {
    const site = await openSite({ metricsToken });
    const queue = async () => {
      const figures = await scrape(site);
      return ['waiting_entries', 'oldest_waiting_seconds', 'unexecuted_entries', 'executor_lag_seconds'].map(
        (name) => figures[`countersign_${name}`],
      );
    };
    expect(await queue()).toEqual([0, 0, 0, 0]);
    const first = await site.propose('Braga');
    site.clock.advance(60_000);
    await site.propose('Faro', { tenant: 'other' });
    site.clock.advance(30_000);
    expect(await Promise.all([queue(), queue()])).toEqual(Array(2).fill([2, 90, 0, 0]));
    await site.gateway.writes?.close();
    await site.ask(`POST /api/entries/${first}/decision`, { token: site.ana, body: { decision: 'approve' } });
    site.clock.advance(5000);
    expect(await queue()).toEqual([1, 35, 1, 5]);
    site.clock.advance(1_800_000);
    expect(await queue()).toEqual([0, 0, 1, 1805]);
  });

  it('gains no series from what callers send', async () => {
    const site = await openSite({ metricsToken });
    const seriesAfter = async (word: string) => {
      const agent = await connectAgent(site.origin, await site.tokenOf('agent', word, word));
      await agent.callTool({ name: word }).catch(() => {});
      await agent.callTool({ name: 'run_query', arguments: { sql: `SELECT 1 FROM ${word}` } });
      for (const path of ['', '/assets', '/api/entries']) await site.ask(`GET ${path}/${word}`);
      await scrape(site);
      return Object.keys(await scrape(site)).sort();
    };
    expect(await seriesAfter('one')).toEqual(await seriesAfter('other'));
  });
});

const prometheus = findProgram('prometheus');

describeWith([{ present: prometheus !== undefined, remedy: 'install prometheus' }], 'Prometheus', () => {
  it('scrapes the calls, their latency and the queue', async () => {
    const site = await openSite({ metricsToken });
    await makeCalls(site);
    await site.propose('Braga');
    const folder = scratchFolder();
    const job = {
      job_name: 'countersign',
      scrape_interval: '1s',
      authorization: { credentials: metricsToken },
      static_configs: [{ targets: [new URL(site.origin).host] }],
    };
    writeFileSync(join(folder, 'prometheus.yml'), JSON.stringify({ scrape_configs: [job] }));
    const address = `127.0.0.1:${await freePort()}`;
    const flags = [
      '--config.file=prometheus.yml',
      '--storage.tsdb.path=data',
      `--web.listen-address=${address}`,
    ];
    const child = spawn(prometheus ?? '', flags, { cwd: folder, stdio: 'ignore' });
    const closed = once(child, 'close');
    onTestFinished(async () => void (child.kill('SIGKILL') && (await closed)));
    const figureOf = async (query: string) => {
      const { json } = await ask(`http://${address}`, `GET /api/v1/query?${new URLSearchParams({ query })}`);
      return Number(json.data.result[0]?.value[1]);
    };

    await eventually(async () => expect(await figureOf('countersign_waiting_entries')).toBe(1));
    expect(await figureOf('countersign_tool_calls_total{tool="run_query",outcome="ok"}')).toBe(2);
    expect(await figureOf('countersign_tool_calls_total{outcome="blocked"}')).toBe(1);
    expect(await figureOf('countersign_tool_duration_seconds_count{tool="run_query"}')).toBe(4);
    expect(
      await figureOf('histogram_quantile(0.5, countersign_tool_duration_seconds_bucket)'),
    ).toBeGreaterThan(0);
    await eventually(async () => expect(await figureOf('sum(countersign_up)')).toBe(2));
  });
});

describeWith([postgresServer], '/readyz', () => {
  async function behindRelays() {
    const [target, store] = await Promise.all([freshPostgres(), freshPostgres()]);
    const { contract } = await makeShop(scratchFolder(), target);
    const relays = { database: await relayTo(target), docket: await relayTo(store) };
    const site = await openSite(
      { metricsToken },
      { contract, db: relays.database.url, docket: relays.docket.url },
    );
    const readiness = async () => (await site.ask('GET /readyz')).json.error?.code ?? 'ready';
    return { site, relays, readiness, target };
  }

  it.each(['database', 'docket'] as const)(
    'fails while the %s is down or silent, and recovers',
    async (part) => {
      const { site, relays, readiness } = await behindRelays();
      const relay = relays[part];
      await site.propose('Braga');
      for (const fault of ['drop', 'hang'] as const) {
        await eventually(async () => expect(await readiness()).toBe('ready'));
        expect(await scrape(site)).toMatchObject({ countersign_waiting_entries: 1 });
        relay.newOnes = fault;
        if (fault === 'drop') relay.drop();
        else relay.silence();
        const [state, figures, health] = await Promise.all([
          readiness(),
          scrape(site),
          site.ask('GET /healthz'),
        ]);
        expect(state).toBe(`${part}-unavailable`);
        expect(health.status).toBe(part === 'docket' ? 503 : 200);
        expect(figures[`countersign_up{part="${part}"}`]).toBe(0);
        expect(figures.countersign_waiting_entries).toBe(part === 'docket' ? undefined : 1);
        relay.newOnes = 'work';
        relay.drop();
      }
      await eventually(async () => expect(await readiness()).toBe('ready'));
    },
  );

  it('fails while a separate --write-db is down or read-only, and recovers', async () => {
    const db = await freshPostgres();
    const { contract } = await makeShop(scratchFolder(), db);
    const relay = await relayTo(db);
    const site = await openSite({}, { contract, db, writeDb: relay.url });
    const becomes = (state: string) =>
      eventually(async () => expect((await site.ask('GET /readyz')).json.error?.code ?? 'ready').toBe(state));
    const admin = new pg.Client(db);
    await admin.connect();
    onTestFinished(() => admin.end());
    const readOnly = (value: string) =>
      admin.query(`ALTER DATABASE ${admin.database} SET default_transaction_read_only = ${value}`);

    await becomes('ready');
    relay.newOnes = 'drop';
    relay.drop();
    await becomes('database-unavailable');
    relay.newOnes = 'work';
    await becomes('ready');
    await readOnly('on');
    relay.drop();
    await becomes('database-unavailable');
    await readOnly('off');
    await becomes('ready');
  });

  it("stays ready while agents' queries hold every connection, and counts those that are given up", async () => {
    const { site, readiness, target } = await behindRelays();
    const locked =
      "SELECT count(*)::int AS n FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'";
    const holder = new pg.Client(target);
    await holder.connect();
    onTestFinished(() => holder.end());
    await holder.query('BEGIN; LOCK notes');
    const stopping = new AbortController();
    setMaxListeners(0, stopping.signal);
    const calls = Array.from({ length: 12 }, async (_, n) => {
      const agent = await connectAgent(site.origin, await site.tokenOf('agent', `agent-${n}`));
      const call = { name: 'run_query', arguments: { sql: 'SELECT body FROM notes' } };
      await agent.callTool(call, { signal: stopping.signal }).catch(() => {});
    });
    await eventually(async () => expect((await onPostgres(target, locked))[0].n).toBeGreaterThanOrEqual(9));
    await eventually(async () => expect(await readiness()).toBe('ready'));
    stopping.abort();
    await Promise.all(calls);
    const cancelled = 'countersign_tool_calls_total{tool="run_query",outcome="error",code="cancelled"}';
    await eventually(async () => expect((await scrape(site))[cancelled]).toBeGreaterThanOrEqual(9));
  });
});
