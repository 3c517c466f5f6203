// SQLite runs on the event loop. These count what it does between two turns, which no busy machine can alter.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { createGate } from '../../src/gate/index.js';
import { freshSqliteDocket, manualClock, onDocket, openForTest } from '../support/storage.js';
import { allowAll, fileOne, proposalOf } from './proposals.js';

const meter = vi.hoisted(() => ({
  isOn: false,
  rows: 0,
  bytes: 0,
  transactions: 0,
  plans: new Map<string, string>(),
}));

vi.mock('@photostructure/sqlite', async (original) => {
  const sqlite = await original<typeof import('@photostructure/sqlite')>();
  function DatabaseSync(path: string, options = {}) {
    const connection = new sqlite.DatabaseSync(path, options);
    const prepare = connection.prepare.bind(connection);
    const changes = () => Number(prepare('SELECT total_changes() AS n').get().n);
    const metered = (text: string) => {
      const statement = prepare(text);
      const all = (...values: never[]) => {
        if (!meter.isOn) return statement.all(...values);
        if (text === 'COMMIT') meter.transactions++;
        if (!meter.plans.has(text))
          meter.plans.set(text, JSON.stringify(prepare(`EXPLAIN QUERY PLAN ${text}`).all(...values)));
        const before = changes();
        const rows = statement.all(...values);
        meter.rows += Math.max(rows.length, changes() - before);
        meter.bytes += JSON.stringify(rows).length;
        return rows;
      };
      const run = (...values: never[]) => {
        meter.rows++;
        meter.bytes += values.join().length;
        return statement.run(...values);
      };
      return { all, run };
    };
    return Object.defineProperty(connection, 'prepare', { value: metered });
  }
  return { ...sqlite, DatabaseSync };
});

const DAY = 86_400_000;
const MANY = 6000;
const numbers = `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${MANY})`;

/** Gives how many rows the work touched in all. */
async function inSlices(work: () => Promise<unknown>) {
  Object.assign(meter, { isOn: true, rows: 0, bytes: 0, transactions: 0, plans: new Map() });
  const working = work().finally(() => {
    meter.isOn = false;
  });
  const turns = [];
  do {
    await nextTurn();
    turns.push({ rows: meter.rows, bytes: meter.bytes });
    Object.assign(meter, { rows: 0, bytes: 0 });
  } while (meter.isOn);
  await working;
  expect(Math.max(...turns.map(({ rows }) => rows))).toBeLessThan(2000);
  expect(Math.max(...turns.map(({ bytes }) => bytes))).toBeLessThan(1_500_000);
  const unbounded = /SCAN (audit|entries|words|annexes|outbox|sign_ins|budgets)\b|TEMP B-TREE/;
  expect([...meter.plans].filter(([, plan]) => unbounded.test(plan))).toEqual([]);
  return turns.reduce((sum, { rows }) => sum + rows, 0);
}

async function open() {
  const [url, clock] = [await freshSqliteDocket(), manualClock()];
  const storage = await openForTest(url, { clock });
  const gate = createGate({ docket: storage.docket, clock, authorization: allowAll });
  const record = async (count: number, sql = 'SELECT 1') => {
    for (let n = 0; n < count; n++, clock.advance(1000))
      await storage.audit.record({
        kind: 'read',
        tenant: 'acme',
        principal: null,
        contractDigest: null,
        detail: { sql },
      });
    await storage.audit.flush();
  };
  return { url, clock, storage, gate, record };
}

it('stores, checks and removes audit records in slices, and looks at few where none is old', async () => {
  const { url, clock, storage, record } = await open();
  await inSlices(() => record(MANY).then(() => record(300, 'x'.repeat(16_000))));
  await inSlices(() => storage.audit.verify());
  expect(await inSlices(() => storage.audit.trim(new Date(0)))).toBeLessThan(MANY / 4);
  await inSlices(() => storage.audit.trim(clock.now()));
  expect(await onDocket(url, 'SELECT kind FROM audit')).toEqual([{ kind: 'retention' }]);
  const cutoff = clock.now();
  await record(MANY);
  expect(await inSlices(() => storage.audit.trim(cutoff))).toBeLessThan(MANY / 4);
});

it('finishes a removal of audit records that was stopped', async () => {
  const { url, clock, storage, record } = await open();
  await record(1500);
  clock.advance(DAY);
  const stopping = new AbortController();
  const trimming = storage.audit.trim(clock.now(), stopping.signal).catch(() => 'stopped');
  while ((await onDocket(url, 'SELECT 1 FROM audit WHERE seq = 1')).length > 0) await nextTurn();
  stopping.abort();
  expect(await trimming).toBe('stopped');
  expect(await storage.audit.verify()).toMatchObject({ ok: true, removedThrough: 1500 });
  await storage.audit.trim(clock.now());
  expect(await onDocket(url, 'SELECT kind FROM audit')).toEqual([{ kind: 'retention' }]);
});

it('indexes, expires and retires large entries, their annexes and their words in slices', async () => {
  const { url, clock, storage, gate } = await open();
  for (let n = 0; n < 30; n++) await fileOne(gate, proposalOf(n, {}, { city: '.'.repeat(100_000) }));
  const step = { key: [Array.from({ length: MANY }, (_, n) => `]"[\\ w${n}`)] };
  const annex = `[${JSON.stringify([step])},\n[[]]]`;
  await fileOne(gate, proposalOf('set', { annex }));
  await storage.audit.flush();
  expect(await inSlices(() => storage.indexEntries())).toBeGreaterThan(MANY);
  const search = { text: `w${MANY - 1}` };
  expect((await gate.list({ tenantId: 'acme' }, { limit: 9, search })).items).toHaveLength(1);
  clock.advance(DAY);
  await inSlices(async () =>
    expect((await gate.expireDue({ allTenants: true }, 100)).expired).toHaveLength(31),
  );
  await inSlices(async () =>
    expect(await storage.docket.retire({ allTenants: true }, 100, clock.now())).toEqual({
      removed: 31,
      more: false,
    }),
  );
  expect(await onDocket(url, 'SELECT seq FROM words UNION ALL SELECT seq FROM annexes')).toEqual([]);
});

it("catches an outbox up in slices, and clears a dropped receiver's notices so", async () => {
  const { url, clock, storage, gate, record } = await open();
  const other = await openForTest(url, { clock });
  const outbox = await other.outbox('hook');
  await record(MANY);
  await fileOne(gate, proposalOf(1));
  await storage.audit.flush();
  const claim = (limit: number, expiringWithinMs: number) =>
    outbox.claim({ limit, leaseMs: DAY, expiringWithinMs });
  await inSlices(async () => expect(await claim(5, 0)).toMatchObject([{ kind: 'filed' }]));
  // Each stride of the chain moves the receiver's place, in a transaction of its own.
  expect(meter.transactions).toBeGreaterThan(MANY / 1000);

  await onDocket(
    url,
    `${numbers} INSERT INTO entries (tenant, entry_id, state, ends_at, body)
     SELECT tenant, n, state, ends_at, body FROM entries, numbers`,
  );
  await inSlices(() => claim(0, DAY));
  expect(await onDocket(url, "SELECT count(*) AS n FROM outbox WHERE id LIKE 'expiring%'")).toEqual([
    { n: MANY + 1 },
  ]);
  await outbox.drop();
  await inSlices(() => claim(5, DAY));
  expect(await onDocket(url, 'SELECT 1 FROM outbox')).toEqual([]);
});

it('clears away expired sign-ins and idle budgets in slices', async () => {
  const { url, storage } = await open();
  await onDocket(
    url,
    `${numbers} INSERT INTO sign_ins (hash, kind, name, tenant, expires_at) SELECT n, 'link', 'a', 'b', n FROM numbers`,
  );
  await onDocket(url, `${numbers} INSERT INTO budgets SELECT n, 0, 0, 0, 0, 0 FROM numbers`);
  expect(await inSlices(() => storage.signIns.createLink({ name: 'ana', tenant: 'acme' }))).toBeGreaterThan(
    10,
  );
  expect(await inSlices(() => storage.budgets.forget(1))).toBeGreaterThan(MANY);
});
