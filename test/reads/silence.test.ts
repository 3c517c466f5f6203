import { expect, it } from 'vitest';
import { arrange, describeEngine, faultOf } from '../engines/subjects.js';
import { LONG } from '../support/long-run.js';
import { relayTo } from '../support/relay.js';
import { governed, QUICK, SHOP } from './support.js';

for (const name of ['postgres', 'mysql'] as const) {
  describeEngine(name, SHOP, (shop) => {
    const rename = (to: string) => `UPDATE plans SET name = '${to}'`;

    it('reads, checks the schema and writes on new connections when the open ones go silent', async () => {
      const relay = await relayTo(shop.url);
      const { ending, reader, writer } = await governed(relay.url, { seconds: 20, writable: true });
      await Promise.all([...'abcde'].map((principal) => ending(QUICK, principal)));
      relay.silence();
      const written = writer.transaction(({ execute }) => execute(rename('heard')));
      const [read, catalog, write] = await Promise.all([ending(QUICK), faultOf(reader.catalog()), written]);
      expect([read, catalog, write.changed]).toEqual(['rows', 'none', 1]);
    });

    it('gives up a write that goes silent half way, and frees its rows', async () => {
      const relay = await relayTo(shop.url);
      const { writer } = await governed(relay.url, { writable: true });
      const lost = writer.transaction(async ({ execute }) => {
        await execute(rename('lost'));
        relay.silence();
      });
      expect(await faultOf(lost)).toBe('connection');
      const again = await writer.transaction(({ execute }) =>
        execute(`${rename('again')} WHERE name <> 'lost'`),
      );
      expect(again.changed).toBe(1);
    });

    it('opens another connection beside one that goes silent as it opens', async () => {
      const relay = await relayTo(shop.url);
      const { ending } = await governed(relay.url, { seconds: 20 });
      relay.newOnes = 'hang once';
      relay.drop();
      expect(await ending(QUICK)).toBe('rows');
      expect(relay.newOnes).toBe('work');
    });

    it('does not take a slow query for silence', async () => {
      const { ending, engine } = await governed(shop.url);
      const sleep = name === 'postgres' ? 'pg_sleep' : 'sleep';
      const limits = { maxRows: 1, maxBytes: 99, timeoutMs: 60_000 };
      const session = async () =>
        (await engine.read(`SELECT ${name === 'postgres' ? 'pg_backend_pid' : 'connection_id'}()`, limits))
          .rows;
      const before = await session();
      await engine.read(`SELECT ${sleep}(2)`, limits);
      expect(await session()).toEqual(before);
      expect(await ending(QUICK)).toBe('rows');
    });

    it('ends a call at its deadline when nothing answers, and recovers', async () => {
      const relay = await relayTo(shop.url);
      const { ending, reader } = await governed(relay.url, { seconds: 0.5 });
      relay.newOnes = 'hang';
      relay.silence();
      // The guard refuses the second, so it waits only for the schema.
      const calls = [faultOf(reader.catalog()), ending('SELECT nothing FROM plans'), ending(QUICK)];
      expect(await Promise.all(calls)).toEqual(['timeout', 'timeout', 'timeout']);
      relay.newOnes = 'work';
      await expect.poll(() => ending('SELECT nothing FROM plans'), { timeout: 20_000 }).toBe('blocked');
    });

    it("has the server end a vanished gateway's transaction within two minutes", async () => {
      const { writer } = await governed(shop.url, { writable: true });
      const seconds =
        name === 'mysql'
          ? 'SELECT @@wait_timeout + @@innodb_lock_wait_timeout'
          : `SELECT sum(setting::int) / 1000 FROM pg_settings WHERE setting <> '0'
             AND name IN ('idle_in_transaction_session_timeout', 'statement_timeout') HAVING count(*) = 2`;
      const { rows } = await writer.transaction(({ execute }) => execute(seconds));
      expect(Number(rows[0]?.[0])).toBeLessThanOrEqual(120);
    });

    it.runIf(LONG)("frees a vanished gateway's row", async () => {
      const relay = await relayTo(shop.url);
      const { writer } = await governed(relay.url, { writable: true });
      const wait = name === 'mysql' ? 'SET innodb_lock_wait_timeout = 120' : `SET lock_timeout = '120s'`;
      const vanished = writer.transaction(async ({ execute }) => {
        await execute(rename('vanished'));
        relay.newOnes = 'drop';
        relay.silence();
        await arrange(shop.url, `${wait}; ${rename('application')}`);
        relay.drop();
      });
      expect(await faultOf(vanished)).toBe('connection');
      expect(await shop.value('SELECT name FROM plans')).toBe('application');
    });
  });
}
