// What only a database server has: other transactions, partitions, roles and time zones.
import { randomBytes } from 'node:crypto';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openDatabase } from '../../src/engines/open-database.js';
import { bindAll } from '../../src/writes/declarations/bind-write.js';
import { setupStatements } from '../../src/writes/target/grants.js';
import { arrange, describeEngine } from '../engines/subjects.js';
import { openShop } from './shop.js';
import { describeStores, openStores } from './stores.js';

const WAITING = {
  postgres:
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
  mysql:
    "SELECT count(*) FROM information_schema.processlist WHERE db = database() AND (info LIKE 'SELECT 1 %FOR UPDATE' OR info LIKE 'SELECT 1 %SHARE MODE')",
};

describeStores(
  'on a server',
  (open, engine, subject) => {
    it.each([
      [
        'broken-reference',
        'edit_sale',
        { key: { id: 10 }, values: { client_id: 4 } },
        ['UPDATE client SET store_id = 2 WHERE id = 4'],
      ],
      [
        'row-missing',
        'move_item',
        { key: { id: 100 }, values: { sale_id: 11 } },
        ['UPDATE item SET product_id = NULL WHERE id = 100', 'UPDATE sale SET store_id = 2 WHERE id = 10'],
      ],
    ])(
      'a write waits for a move that is under way, and then fails as %s',
      async (code, write, input, move) => {
        const stores = await open();
        const entryId = await stores.propose(write, input);
        const { outcome } = await subject.writer.transaction(async (other) => {
          for (const sql of move) await other.execute(sql);
          const outcome = stores.outcome(entryId);
          const waiting = WAITING[engine as keyof typeof WAITING];
          await vi.waitFor(async () => expect(Number(await stores.value(waiting))).toBe(1), 20_000);
          return { outcome };
        });
        expect(await outcome).toBe(code);
      },
    );

    it('the printed grants let the writing role check the policy, and change nothing more', async () => {
      const { contract, writes } = await open();
      await writes.close();
      const role = `writer_${randomBytes(4).toString('hex')}`;
      const quoted = engine === 'mysql' ? `'${role}'@'127.0.0.1'` : role;
      const catalog = await subject.engine.catalog();
      const only = (names: string[]) =>
        bindAll(contract, catalog).filter(({ declaration }) => names.includes(declaration.name));
      const options = { role: engine === 'mysql' ? `${role}@127.0.0.1` : role, undo: true, contract };
      const grants = await setupStatements(
        subject.engine,
        only(['add_item', 'edit_note', 'edit_slot']),
        catalog,
        options,
      );
      await arrange(subject.url, [`CREATE USER ${quoted}`, ...grants].join(';\n'));
      onTestFinished(() =>
        arrange(subject.url, `${engine === 'postgres' ? `DROP OWNED BY ${role};` : ''} DROP USER ${quoted}`),
      );
      const writeUrl = Object.assign(new URL(subject.url), { username: role, password: '' }).href;
      const database = await openDatabase({ url: subject.url, writable: true, writeUrl });
      onTestFinished(() => database.close());

      const stores = await openStores(subject, { database });
      for (const [name, input] of Object.entries({
        add_item: { values: { id: 1, sale_id: 10, product_id: 1 } },
        edit_note: { key: { id: 1 }, values: { weight: 2 } },
        edit_slot: { key: { id: 1 }, values: { place: 3 } },
      })) {
        const entryId = await stores.propose(name, input);
        expect(await stores.outcome(entryId), name).toBe('applied');
        expect(await stores.outcome(await stores.undo(entryId)), name).toBe('applied');
      }
      for (const sql of ['SELECT 1 FROM client', 'SELECT word FROM vault', 'UPDATE sale SET id = id'])
        await expect(
          stores.writer.transaction((each) => each.execute(sql)),
          sql,
        ).rejects.toMatchObject({ fault: 'permission' });
    });
  },
  ['postgres', 'mysql'],
);

const PARTITIONED = `
  CREATE TABLE account (id int PRIMARY KEY, org text) PARTITION BY RANGE (id);
  CREATE TABLE account_1 PARTITION OF account FOR VALUES FROM (0) TO (10);
  CREATE TABLE account_2 PARTITION OF account FOR VALUES FROM (10) TO (20);
  CREATE TABLE payment (id int PRIMARY KEY, org text, account_id int, paid timestamptz, noted timestamp DEFAULT '2026-01-01 00:00Z'::timestamptz)
    PARTITION BY RANGE (id);
  CREATE TABLE payment_1 PARTITION OF payment FOR VALUES FROM (0) TO (100);
  ALTER TABLE payment_1 ADD FOREIGN KEY (account_id) REFERENCES account;
  INSERT INTO account VALUES (1, 'acme'), (11, 'acme'), (12, 'zeta')`;

const PAYMENTS = `
version: "1.0"
name: payments
semantic: { allowed_tables: [{ schema: public, tables: [payment] }] }
access:
  rows:
    - { table: public.account, where: "org = 'acme'" }
    - { table: public.payment, where: "paid >= '2026-03-01'" }
writes:
  - { name: pay, table: public.payment, operation: create, key: [id], fields: { account_id: {}, paid: {} } }
`;

describeEngine('postgres', PARTITIONED, (subject) => {
  const pay = (id: number, account_id: number, paid = '2026-04-01T00:00:00Z') => ({
    values: { id, account_id, paid },
  });

  it('follows a key that a partition declares, into any partition of its target', async () => {
    const shop = await openShop(subject, { edit: () => PAYMENTS });
    for (const id of [1, 11])
      expect((await shop.approve(await shop.propose('pay', pay(id, id)))).execution).toBe('executed');
    expect((await shop.call('pay', pay(2, 12))).refusal?.code).toBe('reference-not-found');
  });

  it("reads a condition in UTC, as a read does, and writes in the session's own zone", async () => {
    const writeUrl = new URL(subject.url);
    writeUrl.searchParams.set('options', '-c TimeZone=Asia/Tokyo');
    const database = await openDatabase({ url: subject.url, writable: true, writeUrl: writeUrl.href });
    onTestFinished(() => database.close());
    const shop = await openShop(subject, { database, edit: () => PAYMENTS });
    expect((await shop.call('pay', pay(3, 1, '2026-02-28T23:00:00Z'))).refusal?.code).toBe(
      'outside-row-rules',
    );
    await shop.approve(await shop.propose('pay', pay(4, 1, '2026-03-01T00:00:00Z')));
    expect(await shop.value('SELECT noted::text FROM payment WHERE id = 4')).toBe('2026-01-01 09:00:00');
  });
});
