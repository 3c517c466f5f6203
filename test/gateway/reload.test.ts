import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { digestContract } from '../../src/contract/digest.js';
import { parseContract } from '../../src/contract/load.js';
import { openDatabase } from '../../src/engines/open-database.js';
import { LiveGateway } from '../../src/gateway/live-gateway.js';
import { loadFor } from '../../src/gateway/open-reading.js';
import { openSession } from '../../src/gateway/open-session.js';
import { Reloader } from '../../src/gateway/reloader.js';
import { openRuntime } from '../../src/gateway/runtime.js';
import { createReviews } from '../../src/writes/review/reviews.js';
import { scratchFolder } from '../support/scratch.js';

const TABLES = `CREATE TABLE customers (id integer PRIMARY KEY, city text NOT NULL, email text);
  INSERT INTO customers VALUES (1, 'Porto', 'a@example.com');`;
const OPEN = `name: shop
resources: { max_retries: 1000 }
semantic:
  allowed_tables: [{ schema: main, tables: [customers] }]
`;
const NO_EMAILS = `  rules:
    - { name: no_emails, description: Personal., enforcement: block, table: main.customers, query_check: { blocked_columns: [email] } }
`;
const MOVE = `writes:
  - { name: move, table: main.customers, operation: update, key: [id], fields: { city: {} }, review: { reviewers: [ana] } }
`;
const ANA = { name: 'ana', tenant: 'default' };
const until = (check: () => void) => vi.waitFor(check, { timeout: 20_000, interval: 20 });

async function gatewayOn(contract: string, db = 'sqlite::memory:') {
  const setup = join(scratchFolder(), 'setup.sql');
  writeFileSync(setup, TABLES);
  const errors: unknown[] = [];
  const runtime = await openRuntime({
    contract: contract.includes('\n') ? parseContract(contract) : contract,
    db,
    setup: db.endsWith(':memory:') ? setup : undefined,
    docket: 'memory:',
    onError: (error) => errors.push(error),
  });
  onTestFinished(() => runtime.close());
  const gateway = new LiveGateway(runtime);
  const session = () => openSession(gateway.current, { principal: 'support' });
  const reviews = createReviews(runtime);
  return {
    gateway,
    errors,
    session,
    reviews,
    replace: async (text: string) => gateway.replace(await loadFor({ contract: parseContract(text), db })),
    emails: async () =>
      (await session().call('run_query', { sql: 'SELECT email FROM customers' })).refusal?.code ?? 'read',
    async propose(city: string) {
      const { data } = await session().call('move', { key: { id: 1 }, values: { city } });
      return data?.entryId as string;
    },
    async approve(id: string) {
      await reviews.decide(ANA, id, { decision: 'approve', hash: (await reviews.get(ANA, id)).hash });
    },
  };
}

async function watching(path: string) {
  const reloader = await Reloader.of(path);
  const opened = await gatewayOn(path);
  const [loaded, refused]: [string[], string[]] = [[], []];
  reloader.start({
    gateway: opened.gateway,
    onLoaded: (line) => loaded.push(line),
    onRefused: (line) => refused.push(line),
    onWarning() {},
  });
  onTestFinished(() => reloader.stop());
  return { ...opened, reloader, loaded, refused };
}

function contractFile(text: string) {
  const folder = scratchFolder();
  const path = join(folder, 'contract.yml');
  writeFileSync(path, text);
  return { folder, path };
}

describe('a change of contract', () => {
  it('keeps each call under one contract, the budget, and both contracts in the Docket', async () => {
    const { gateway, session, replace, emails } = await gatewayOn(OPEN);
    const [before, first] = [session(), gateway.current];
    await before.call('run_query', { sql: 'SELECT nothing FROM customers' });
    await replace(OPEN + NO_EMAILS);
    expect((await before.call('run_query', { sql: 'SELECT email FROM customers' })).refusal).toBeUndefined();
    expect(await emails()).toBe('blocked-column');
    expect((await session().remaining()).retries_remaining).toBe(998);

    const { storage, digest } = gateway.current;
    const { items } = await storage.audit.list({ tenant: 'default', limit: 2 });
    expect(items.map((record) => record.contractDigest)).toEqual([digest, first.digest]);
    for (const each of [digest, first.digest])
      expect(await digestContract(parseContract(String(await storage.contracts.canonical(each))))).toBe(each);
  });

  it.each([
    ['a write that fits no table', OPEN + MOVE.replace('city', 'town'), /town/],
    ['another name', OPEN.replace('shop', 'store'), /Put the name back/],
    ['other view_folders', `${OPEN}  view_folders: [data]\n`, /view_folders/],
  ])('is refused for %s, and leaves no trace', async (_what, text, cause) => {
    const { gateway, replace, emails } = await gatewayOn(OPEN + NO_EMAILS);
    const first = gateway.current;
    await expect(replace(text)).rejects.toThrow(cause);
    expect(gateway.current).toBe(first);
    expect(await emails()).toBe('blocked-column');
    expect((await first.storage.contracts.list()).map(({ digest }) => digest)).toEqual([first.digest]);
  });

  it.each(['sqlite', 'duckdb'])('can bring a %s file its first write while reads go on', async (engine) => {
    const db = `${engine}:${join(scratchFolder(), 'shop.db')}`;
    if (engine === 'sqlite') writeFileSync(db.slice('sqlite:'.length), '');
    else
      (
        await (await import('@duckdb/node-api')).DuckDBInstance.create(db.slice('duckdb:'.length))
      ).closeSync();
    const made = await openDatabase({ url: db, writable: true });
    await made.writer?.transaction(async (transaction) => {
      for (const statement of TABLES.split(';', 2)) await transaction.execute(statement);
    });
    await made.close();

    const { session, replace, emails, propose, approve, errors } = await gatewayOn(OPEN, db);
    let isReplaced = false;
    const outcomes = new Set<string>();
    const reading = [1, 2].map(async () => {
      while (!isReplaced) outcomes.add(await emails());
    });
    await replace(OPEN + MOVE).finally(() => {
      isReplaced = true;
    });
    await Promise.all(reading);
    expect([...outcomes]).toEqual(['read']);
    const entryId = await propose('Braga');
    await approve(entryId);
    await session().call('get_write_status', { entryId, wait_seconds: 20 });
    expect((await session().call('run_query', { sql: 'SELECT city FROM customers' })).data?.rows).toEqual([
      ['Braga'],
    ]);
    expect(errors).toEqual([]);
  });

  it('runs an entry that waited through it, and wakes the agent that was waiting', async () => {
    const { session, replace, propose, approve } = await gatewayOn(OPEN + MOVE);
    const entryId = await propose('Braga');
    const waiting = session().call('get_write_status', { entryId, wait_seconds: 20 });
    await replace(OPEN + NO_EMAILS + MOVE);
    await approve(entryId);
    expect((await waiting).data).toMatchObject({ status: 'approved', execution: 'executed' });
  });

  it('holds a waiting entry to the new writes, until they are put back', async () => {
    const { session, replace, propose, approve } = await gatewayOn(OPEN + MOVE);
    const entryId = await propose('Braga');
    await replace(OPEN);
    expect(session().tools.map(({ name }) => name)).not.toContain('move');
    await expect(approve(entryId)).rejects.toMatchObject({ code: 'entry-outdated' });
    await replace(OPEN + MOVE);
    await approve(entryId);
    const { data } = await session().call('get_write_status', { entryId, wait_seconds: 20 });
    expect(data).toMatchObject({ execution: 'executed' });
  });
});

describe('the files of a contract', () => {
  it("are followed through an editor's rename, a broken edit, and their removal", async () => {
    const { path } = contractFile(OPEN);
    const { loaded, refused, emails } = await watching(path);
    writeFileSync(`${path}~`, OPEN + NO_EMAILS);
    renameSync(`${path}~`, path);
    await until(() => expect(loaded).toHaveLength(1));
    appendFileSync(path, 'wrytes: []\nacess: {}\n');
    await until(() => expect(refused).toHaveLength(1));
    expect(refused[0]).toMatch(
      /^The contract was not reloaded, and sha256:\w+ stays in force\. .*yml:7.* 1 more\.$/,
    );
    rmSync(path);
    await until(() => expect(refused[1]).toMatch(/no such file/));
    expect(await emails()).toBe('blocked-column');
    writeFileSync(path, OPEN);
    await until(() => expect(loaded).toHaveLength(2));
    expect(await emails()).toBe('read');
  });

  it('are followed through a swapped link, as Kubernetes mounts them', async () => {
    const folder = scratchFolder();
    const publish = (version: string, text: string) => {
      mkdirSync(join(folder, version));
      writeFileSync(join(folder, version, 'contract.yml'), text);
      symlinkSync(version, join(folder, '..data_tmp'));
      renameSync(join(folder, '..data_tmp'), join(folder, '..data'));
    };
    publish('..1', OPEN);
    symlinkSync('..data/contract.yml', join(folder, 'contract.yml'));
    const { loaded, emails } = await watching(join(folder, 'contract.yml'));
    publish('..2', OPEN + NO_EMAILS);
    await until(() => expect(loaded).toHaveLength(1));
    expect(await emails()).toBe('blocked-column');
  });

  it('are not loaded half written, though the first half is a looser contract', async () => {
    const { path } = contractFile(OPEN + NO_EMAILS);
    const { loaded, emails } = await watching(path);
    writeFileSync(path, OPEN);
    // The writer's pause, in which a file that had not shrunk would be loaded.
    await sleep(700);
    appendFileSync(path, NO_EMAILS + MOVE);
    await until(() => expect(loaded).toHaveLength(1));
    expect(await emails()).toBe('blocked-column');
  });

  it("include the semantic source's, of which none may be skipped", async () => {
    const { folder, path } = contractFile(`${OPEN}  source: { type: yaml, path: model }\n`);
    const metric = (name: string) =>
      `metrics:\n  - { name: ${name}, description: A count., sql_expression: COUNT(*), source_model: main.customers }\n`;
    mkdirSync(join(folder, 'model'));
    writeFileSync(join(folder, 'model', 'a.yml'), metric('people'));
    const { gateway, loaded, refused } = await watching(path);
    writeFileSync(join(folder, 'model', 'b.yml'), metric('buyers').slice(0, 40));
    await until(() => expect(refused[0]).toContain('b.yml'));
    writeFileSync(join(folder, 'model', 'b.yml'), metric('buyers'));
    await until(() => expect(loaded).toHaveLength(1));
    expect(gateway.current.layer.model.metrics.map(({ name }) => name)).toEqual(['people', 'buyers']);
  });

  it('are tried again when the database was what stood in the way', async () => {
    const { path } = contractFile(OPEN + MOVE);
    const { gateway, loaded, refused } = await watching(path);
    writeFileSync(path, readFileSync(path, 'utf8').replace('city: {}', 'city: {}, phone: {}'));
    await until(() => expect(refused[0]).toContain('phone'));
    await gateway.current.target.writer?.transaction((transaction) =>
      transaction.execute('ALTER TABLE customers ADD COLUMN phone text'),
    );
    await until(() => expect(loaded).toHaveLength(1));
    expect(refused).toHaveLength(1);
  });
});
