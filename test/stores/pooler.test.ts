import pg from 'pg';
import { expect, it, vi } from 'vitest';
import { loadContract } from '../../src/contract/load.js';
import { createGate } from '../../src/gate/index.js';
import { openGateway } from '../../src/index.js';
import { makeShop } from '../server/shop.js';
import { onPostgres } from '../support/databases.js';
import { describeWith } from '../support/needs.js';
import { pgbouncer, poolerTo } from '../support/pooler.js';
import { leastPrivilege } from '../support/roles.js';
import { scratchFolder } from '../support/scratch.js';
import { freshPostgres, postgresServer } from '../support/servers.js';
import { openForTest } from '../support/storage.js';
import { allowAll, fileOne, proposalOf, turnOf } from './proposals.js';

const LEFT_BEHIND = `
  SELECT 'prepared ' || name AS what FROM pg_prepared_statements
  UNION ALL SELECT 'listening to ' || channel FROM pg_listening_channels() AS channel
  UNION ALL SELECT 'set ' || name FROM pg_settings WHERE source = 'session' AND name <> 'application_name'
  UNION ALL SELECT 'locked' FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()`;

/** Holds both of the pooler's sessions at once, so that each is looked at. */
async function leftBehind(url: string) {
  const clients = [new pg.Client(url), new pg.Client(url)];
  try {
    for (const client of clients) await client.connect().then(() => client.query('BEGIN'));
    return (await Promise.all(clients.map((client) => client.query(LEFT_BEHIND)))).flatMap(
      ({ rows }) => rows,
    );
  } finally {
    for (const client of clients) await client.query('ROLLBACK').then(() => client.end());
  }
}

describeWith([postgresServer, pgbouncer], 'behind a transaction pooler', () => {
  it('a Docket is made, shared, locked and followed, and leaves nothing in the sessions', async () => {
    const direct = await freshPostgres();
    const name = new URL(direct).pathname.slice(1);
    await onPostgres(direct, `ALTER DATABASE ${name} SET default_transaction_isolation = 'serializable'`);
    const url = await poolerTo(direct);
    const both = await Promise.all([openForTest(url), openForTest(url)]);
    const gates = both.map(({ docket }) => createGate({ docket, authorization: allowAll }));
    const heard: string[] = [];
    await both[1].subscribe(({ kind }) => heard.push(kind));
    const outbox = await both[1].outbox('hook');
    const tenTimes = <Result>(work: (side: number, n: number) => Promise<Result>) =>
      Promise.allSettled(Array.from({ length: 10 }, (_, n) => work(n % 2, n))).then((results) =>
        results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : [])),
      );

    const filed = await tenTimes((side, n) => fileOne(gates[side], proposalOf(n, { maxPending: 3 })));
    expect(filed).toHaveLength(3);
    expect(
      await tenTimes((side) => gates[side].decide(filed[0], { kind: 'approve' }, turnOf())),
    ).toHaveLength(1);
    const spending = { retries: 1, tokens: 0, costUsd: 0 };
    await tenTimes((side) => both[side].budgets.charge('ana', spending, 1, [0, 2]));
    expect(await both[0].budgets.peek('ana', [0, 2])).toMatchObject({ retries: 10 });

    await gates[0].markExecuted(filed[0], 'executed', null, turnOf());
    await vi.waitFor(() => expect(heard).toContain('execution'), 60_000);
    expect(await outbox.claim({ limit: 9, leaseMs: 1, expiringWithinMs: 0 })).toHaveLength(5);
    const found = await gates[1].list({ tenantId: 'acme' }, { limit: 9, search: { text: 'oslo' } });
    expect(found.items).toHaveLength(3);
    expect(await both[1].audit.verify()).toMatchObject({ ok: true, checked: 5 });
    expect(await leftBehind(url)).toEqual([]);
  });

  it('a gateway reads, sees a change of schema and writes, and leaves nothing in the sessions', async () => {
    const shop = await makeShop(scratchFolder(), await freshPostgres());
    const roles = await leastPrivilege(shop.db, await loadContract(shop.contract));
    const [db, writeDb] = [await poolerTo(roles.db), await poolerTo(roles.writeDb ?? '')];
    const docket = await poolerTo(await freshPostgres());
    const errors: unknown[] = [];
    const gateway = await openGateway({
      ...shop,
      db,
      writeDb,
      docket,
      onError: (error) => errors.push(error),
    });
    try {
      const agent = gateway.session({ principal: 'support' });
      const read = async (sql: string) => (await agent.call('run_query', { sql })).data?.rows;
      const ids = Array.from({ length: 20 }, (_, n) => n);
      expect(await Promise.all(ids.map((n) => read(`SELECT id + ${n} FROM customers WHERE id = 1`)))).toEqual(
        ids.map((n) => [[n + 1]]),
      );
      await onPostgres(shop.db, 'ALTER TABLE customers ADD COLUMN floor integer DEFAULT 3');
      expect(await read('SELECT floor FROM customers WHERE id = 1')).toEqual([[3]]);

      const { data } = await agent.call('move_customer', { key: { id: 1 }, values: { city: 'Braga' } });
      const reviewer = { role: 'reviewer', name: 'ana', tenant: 'default' } as const;
      await gateway.reviews.decide(reviewer, String(data?.entryId), { decision: 'approve' });
      await vi.waitFor(
        async () => expect(await read('SELECT city FROM customers WHERE id = 1')).toEqual([['Braga']]),
        60_000,
      );
      for (const url of [db, writeDb, docket]) expect(await leftBehind(url)).toEqual([]);
    } finally {
      await gateway.close();
    }
    expect(errors).toEqual([]);
  });
});
