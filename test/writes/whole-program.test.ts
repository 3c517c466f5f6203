// The manual's two declarations, through the built program, as clients really write their calls.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createReviews } from '../../src/writes/review/reviews.js';
import { createdWith, ENGINES, type EngineName, NEEDS } from '../engines/subjects.js';
import { countersign } from '../support/cli.js';
import { onMysql } from '../support/databases.js';
import { connectMcp } from '../support/mcp-client.js';
import { describeWith } from '../support/needs.js';
import { flagsFor } from '../support/roles.js';
import { scratchFolder } from '../support/scratch.js';
import { freshPostgres } from '../support/servers.js';
import { freshSqliteDocket, openForTest } from '../support/storage.js';
import { reviewer } from './shop.js';
import { schemaName } from './shop-definition.js';

const MANUAL = readFileSync(new URL('../../docs/writes.md', import.meta.url), 'utf8');
const CONTRACT = /```yaml\n(.+?)```/s.exec(MANUAL)?.[1] ?? '';
const SMALL_INVOICES = Array.from({ length: 30 }, (_, index) => index + 1);
const SCHEMA = `
  CREATE TABLE Customer (CustomerId INTEGER PRIMARY KEY, Address VARCHAR(70), City VARCHAR(40), PostalCode VARCHAR(10));
  CREATE TABLE Invoice (InvoiceId INTEGER PRIMARY KEY, BillingCity VARCHAR(40), BillingPostalCode VARCHAR(10), Total NUMERIC(10,2) NOT NULL);
  CREATE TABLE Refund (InvoiceId INTEGER NOT NULL, Amount NUMERIC(10,2) NOT NULL);
  INSERT INTO Customer VALUES (1, 'Old St', 'Paris', '75001');
  INSERT INTO Invoice VALUES (98, 'Lyon', '69001', 3.98), (99, 'Oslo', '0171', 25.50),
    ${SMALL_INVOICES.map((id) => `(${id}, NULL, NULL, 1)`).join(', ')}`;
const REPEATS = Number(process.env.COUNTERSIGN_TEST_RUNS ?? 1) - 1;
const LONG = { timeout: 300_000 };

async function openShop(engine: EngineName, docket: string, edit = (text: string) => text) {
  const db = await createdWith(engine, SCHEMA);
  const schema = schemaName(engine, db);
  if (engine === 'mysql') onTestFinished(async () => void (await onMysql(db, `DROP DATABASE ${schema}`)));
  const contract = join(scratchFolder(), 'contract.yml');
  writeFileSync(contract, edit(CONTRACT).replaceAll(/\bmain\b/g, schema));
  const target = await flagsFor({ contract, db });
  const storage = await openForTest(docket);
  return {
    storage,
    reviews: createReviews({ storage }),
    connect: (...flags: string[]) => connectMcp([...target, '--docket', docket, '--no-inbox', ...flags]),
  };
}

for (const engine of ENGINES)
  describeWith(NEEDS[engine], `the manual's writes on ${engine}`, () => {
    it('are proposed, corrected and run once, however a call is spelt', {
      ...LONG,
      repeats: REPEATS,
    }, async () => {
      const docket = await freshSqliteDocket();
      const { storage, reviews, connect } = await openShop(engine, docket);
      const { call } = await connect('--principal', 'support');
      const rows = async (sql: string) => (await call('run_query', { sql })).data.rows as unknown[][];
      const outcome = async (entryId: unknown) =>
        (await call('get_write_status', { entryId, wait_seconds: 50 })).data;

      const values = { address: '1 High St', CITY: 'Lyon', PostalCode: 69001 };
      const evidence =
        'SELECT BillingCity AS City, BillingPostalCode AS PostalCode FROM Invoice WHERE InvoiceId = 98;';
      const move = (more: object) =>
        call('update_customer_address', { key: { customerid: '01' }, values, ...more });
      expect((await move({})).data.code).toBe('evidence-required');
      expect((await move({ evidence: [evidence.replace('98', '99')] })).data.code).toBe('evidence-mismatch');
      const { data: moved } = await move({ evidence });
      expect(moved).toMatchObject({
        status: 'pending',
        message: expect.stringContaining('Nothing has changed yet'),
      });
      const amendments = { ADDRESS: '2 High St', city: null };
      await reviews.decide(reviewer('finance'), String(moved.entryId), { decision: 'approve', amendments });
      expect(await outcome(moved.entryId)).toMatchObject({ status: 'approved', execution: 'executed' });
      expect(await rows('SELECT Address, City, PostalCode FROM Customer')).toEqual([
        ['2 High St', 'Paris', '69001'],
      ]);

      const refund = async (given: object, more = {}) =>
        (await call('refund_invoice', { values: given, ...more })).data;
      const small = await refund({ InvoiceId: 98, Amount: 3.98 });
      expect(small, JSON.stringify(small)).toHaveProperty('entryId');
      expect(await outcome(small.entryId)).toMatchObject({
        execution: 'executed',
        standingOrder: 'small-refund',
      });
      expect(await refund({ invoiceid: '098', amount: '3.980' })).toMatchObject({
        entryId: small.entryId,
        replayed: true,
      });
      expect((await refund({ InvoiceId: '098' }, { request_id: 'again' })).status).toBe('pending');
      expect((await refund({ InvoiceId: 99, Amount: 5 })).code).toBe('evidence-mismatch');

      const large = String((await refund({ InvoiceId: 99, Amount: 25.5 })).entryId);
      const { token } = await storage.tokens.create(reviewer('anyone'));
      const flags = ['--token', token, '--docket', docket, '--tenant', 'default', '--amend', 'amount=20.1'];
      expect((await countersign(['docket', 'approve', large, ...flags])).status).toBe(0);
      expect(await outcome(large)).toMatchObject({ execution: 'executed', corrections: { Amount: '20.10' } });
      expect((await rows('SELECT InvoiceId, Amount FROM Refund ORDER BY 1')).flat().map(Number)).toEqual([
        98, 3.98, 99, 20.1,
      ]);
    });
  });

it("charges citations to the agent's budget, like its other reads", LONG, async () => {
  const edit = (text: string) => `${text}resources: { max_retries: 1 }\n`;
  const { call } = await (await openShop('sqlite', await freshSqliteDocket(), edit)).connect(
    '--principal',
    'support',
  );
  const cite = async (sql: string) =>
    (
      await call('update_customer_address', {
        key: { CustomerId: 1 },
        values: { Address: 'x' },
        evidence: [sql],
      })
    ).data.code;
  expect(await cite('SELECT * FROM hidden')).toBe('evidence-blocked');
  expect(await cite('SELECT BillingCity AS Address FROM Invoice WHERE InvoiceId = 98')).toBe(
    'budget-exceeded',
  );
});

for (const [engine, freshDocket] of [
  ['sqlite', freshSqliteDocket],
  ['postgres', freshPostgres],
] as const)
  describeWith(NEEDS[engine], `a Standing Order, raced by three processes on a ${engine} Docket`, () => {
    it('approves each invoice once, and no more than its cap for a day', LONG, async () => {
      const { reviews, connect } = await openShop(engine, await freshDocket());
      const agents = await Promise.all([connect(), connect(), connect('--principal', 'support')]);
      await Promise.all(
        SMALL_INVOICES.flatMap((InvoiceId) =>
          agents.map(({ call }, index) =>
            call('refund_invoice', { values: { InvoiceId }, request_id: String(index) }),
          ),
        ),
      );
      const list = async () => (await reviews.list(reviewer('lead'), { limit: 100 })).items;
      await vi.waitFor(
        async () => expect((await list()).map(({ execution }) => execution)).not.toContain('unexecuted'),
        { ...LONG, interval: 100 },
      );

      const entries = await list();
      expect(entries).toHaveLength(90);
      const approved = entries.filter(({ status }) => status === 'approved');
      // The race may run across midnight.
      const days = new Set(entries.map(({ filedAt }) => filedAt.slice(0, 10)));
      if (days.size === 1) expect(approved).toHaveLength(20);
      const invoices = approved.map(({ fields }) => Number(fields[0]?.after)).toSorted((a, b) => a - b);
      expect(new Set(invoices).size).toBe(invoices.length);
      const refunded = await agents[0].call('run_query', { sql: 'SELECT InvoiceId FROM Refund ORDER BY 1' });
      expect(refunded.data.rows).toEqual(invoices.map((id) => [id]));
    });
  });
