import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/engines/open-database.js';
import { arrange } from '../engines/subjects.js';
import { countersign } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { freshSqliteDocket, manualClock, openForTest } from '../support/storage.js';
import { describeShop, openShop, reviewer } from './shop.js';
import { contractFor, schemaName } from './shop-definition.js';

describeShop(
  'the docket command',
  (open) => {
    async function atTerminal() {
      const url = await freshSqliteDocket();
      const clock = manualClock(new Date().toISOString());
      const shop = await open({ clock, storage: await openForTest(url) });
      const tokenOf = async (name: string) => (await shop.storage.tokens.create(reviewer(name))).token;
      return {
        shop,
        url,
        clock,
        tokenOf,
        docket: (...args: string[]) => countersign(['docket', ...args, '--docket', url]),
      };
    }

    it('shows, approves and undoes a write that outlived its gateway', async () => {
      const { shop, url, clock, tokenOf, docket } = await atTerminal();
      const sql = "SELECT billing_city AS city\nFROM invoice WHERE id = 98 AND org = 'acme'";
      const entryId = await shop.propose('update_customer', {
        key: { id: 1 },
        values: { city: 'Lyon', name: '\u202eAda', email: 'x', credit: 1 },
        evidence: [sql],
        reason: 'Moved.\u001b[2J\nApproved    by lead',
      });
      await shop.writes.close();

      const { items } = JSON.parse((await docket('list', '--status', 'pending', '--json')).stdout);
      expect(items).toMatchObject([{ entryId, proposer: 'support', citations: [{ sql }] }]);
      const card = (await docket('show', entryId.toUpperCase())).stdout;
      expect(card).toMatch(
        /city\n +before +"Paris"\n +after +"Lyon"\n +Cited\. .*main\.invoice\.billing_city/,
      );
      expect(card).toContain('! name');
      expect(card).toContain('found city = "Lyon"');
      expect(card.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
      expect(card).not.toMatch(/^Approved/m);

      const token = await tokenOf('lead');
      const corrections = ['--amend', 'Name=A=B', '--set-null', 'credit', '--clear', 'email'];
      const approved = await docket('approve', entryId, '--token', token, ...corrections);
      expect(approved).toMatchObject({ status: 0, stdout: expect.stringContaining('the next one to start') });
      const second = await docket('approve', entryId, '--token', token, '--json');
      expect([second.status, JSON.parse(second.stdout).error.code]).toEqual([1, 'decision-not-pending']);

      const restarted = await open({ clock, storage: await openForTest(url) });
      const status = await restarted.call('get_write_status', { entryId, wait_seconds: 50 });
      expect(status.data?.execution).toBe('executed');
      const row = () => restarted.sql('SELECT name, city, email, credit FROM customer WHERE id = 1');
      expect(await row()).toEqual([['A=B', 'Lyon', 'ada@example.com', null]]);

      const undo = JSON.parse(
        (await docket('undo', entryId, '--token', await tokenOf('finance'), '--json')).stdout,
      );
      await restarted.approve(undo.entryId);
      expect(await row()).toEqual([['Ada', 'Paris', 'ada@example.com', 10.5]]);
    });

    it("decides nothing without a reviewer's token, or on a correction that does not fit", async () => {
      const { shop, tokenOf, docket } = await atTerminal();
      const entryId = await shop.propose('update_customer', { key: { id: 1 }, values: { credit: 1 } });
      const agent = await shop.storage.tokens.create({ role: 'agent', name: 'support', tenant: 'default' });
      const token = await tokenOf('lead');
      for (const args of [
        ['made-up'],
        [agent.token],
        [token, '--amend', 'credit=1,5'],
        [token, '--amend', 'city=X'],
      ]) {
        const { status, stderr } = await docket('approve', entryId, '--token', ...args);
        expect([status, stderr.trim().split('\n').length]).toEqual([1, 1]);
        expect(stderr).not.toContain(args[0]);
      }
      expect((await docket('reject', entryId, '--token', token, '--reason', 'No.')).status).toBe(0);
      expect((await shop.view(entryId)).decision).toMatchObject({
        kind: 'reject',
        by: 'lead',
        reason: 'No.',
      });
    });
  },
  ['sqlite'],
);

describeShop(
  'the ledger command',
  (_open, engine, target) => {
    it('prints all that a role with no other rights needs', async () => {
      const role = `writer_${randomBytes(4).toString('hex')}`;
      const account = engine === 'mysql' ? `${role}@127.0.0.1` : role;
      const quoted = engine === 'mysql' ? `'${role}'@'127.0.0.1'` : role;
      const contract = join(scratchFolder(), 'contract.yml');
      writeFileSync(contract, contractFor(schemaName(engine, target.url)));
      await arrange(target.url, `DROP TABLE countersign_applied; CREATE USER ${quoted}`);
      onTestFinished(() =>
        arrange(target.url, `${engine === 'postgres' ? `DROP OWNED BY ${role};` : ''} DROP USER ${quoted}`),
      );
      if (engine === 'postgres')
        await arrange(
          target.url,
          "ALTER TABLE refund ALTER id DROP IDENTITY; CREATE SEQUENCE ids; ALTER TABLE refund ALTER id SET DEFAULT nextval('ids')",
        );
      const printed = await countersign([
        'ledger',
        '--contract',
        contract,
        '--db',
        target.url,
        '--role',
        account,
      ]);
      await arrange(target.url, printed.stdout);

      const writeUrl = Object.assign(new URL(target.url), { username: role, password: '' }).href;
      const database = await openDatabase({ url: target.url, writable: true, writeUrl });
      onTestFinished(() => database.close());
      const shop = await openShop({ url: target.url, database });
      for (const [name, input] of Object.entries({
        update_customer: { key: { id: 1 }, values: { city: 'Lyon' } },
        refund_invoice: { values: { invoice_id: 99 } },
        delete_line: { key: { invoice_id: 98, place: 2 } },
      })) {
        const done = await shop.approve(await shop.propose(name, input));
        expect(done.outcome?.message).toBe('The write was applied.');
        const undo = await shop.reviews.undo(reviewer('finance'), done.entryId);
        expect((await shop.approve(undo.entryId)).outcome?.message).toBe('The write was applied.');
      }
      for (const sql of [
        'UPDATE invoice SET total = 0',
        'DELETE FROM countersign_applied',
        "UPDATE countersign_applied SET outcome = ''",
      ])
        await expect(shop.sql(sql)).rejects.toMatchObject({ fault: 'permission' });
    });
  },
  ['postgres', 'mysql'],
);
