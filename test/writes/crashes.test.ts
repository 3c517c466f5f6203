import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished, vi } from 'vitest';
import type { ReviewView } from '../../src/writes/review/review-view.js';
import { createdWith, ENGINES, type EngineName, NEEDS } from '../engines/subjects.js';
import { onMysql } from '../support/databases.js';
import { describeWith } from '../support/needs.js';
import { freshPostgres } from '../support/servers.js';
import { freshSqliteDocket, manualClock, openForTest } from '../support/storage.js';
import { SERIAL } from './sets/market.js';
import { describeShop, reviewer } from './shop.js';
import { contractFor, schemaFor, schemaName } from './shop-definition.js';

const SCRIPT = fileURLToPath(new URL('gateway-process.js', import.meta.url));
const LONG = 600_000;

const start = (settings: object) =>
  spawn(process.execPath, [SCRIPT, JSON.stringify(settings)], { stdio: ['pipe', 'pipe', 'inherit'] });

async function live(settings: object) {
  const child = start(settings);
  const [output, exit] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  return { output, exit };
}

const depotSchema = (engine: EngineName) => `
  CREATE TABLE bin (id INTEGER PRIMARY KEY, stock INTEGER NOT NULL);
  CREATE TABLE parcel (id ${SERIAL[engine]} PRIMARY KEY, number INTEGER NOT NULL);
  CREATE TABLE part (id ${SERIAL[engine]} PRIMARY KEY, parcel_id INTEGER NOT NULL, bin_id INTEGER NOT NULL)`;

const depotContract = (schema: string) => `
version: "1.0"
name: depot
semantic: { allowed_tables: [{ schema: ${schema}, tables: [bin] }] }
writes:
  - { name: count_bins, table: ${schema}.bin, operation: update, key: [id], max_rows: 2, fields: { stock: {} } }
  - name: ship
    steps:
      - { name: parcel, table: ${schema}.parcel, operation: create, key: [id], fields: { number: {} } }
      - { name: parts, table: ${schema}.part, operation: create, max_rows: 2, fields: { parcel_id: { from: parcel.id }, bin_id: {} } }
      - { name: bins, table: ${schema}.bin, operation: update, key: [id], max_rows: 2, fields: { stock: { relative: true } } }
`;

interface Ending {
  entries: ReviewView[];
  ledger: string[][];
  refunds: string[];
  notes: string[];
  stock: number[];
  parcels: number[][];
}

/** Kills a gateway at each step between approval and the report, and starts each of them again. */
async function killAtEveryStep(engine: EngineName, scenario: string) {
  const db = await createdWith(engine, `${schemaFor(engine)};${depotSchema(engine)}`);
  const schema = schemaName(engine, db);
  if (engine === 'mysql') onTestFinished(async () => void (await onMysql(db, `DROP DATABASE ${schema}`)));
  const contractText = (['rows', 'steps'].includes(scenario) ? depotContract : contractFor)(schema);
  const settings = { db, docket: await freshSqliteDocket(), contractText, scenario };
  const first = await live({ ...settings, life: 'die' });
  expect(first.exit).toEqual([null, 'SIGKILL']);
  const gateways = Number(first.output);
  const second = await live({ ...settings, life: 'recover', gateways });
  expect(second.exit).toEqual([0, null]);

  const end: Ending = JSON.parse(second.output);
  const approved = end.entries.filter((entry) => entry.status === 'approved');
  expect(approved).toHaveLength(gateways);
  expect(end.ledger.toSorted()).toEqual(
    approved.map(({ entryId, execution }) => [entryId, execution]).toSorted(),
  );
  return { ...end, approved };
}

for (const engine of ENGINES)
  describeWith(NEEDS[engine], `a gateway on ${engine} that is killed at every step`, () => {
    it('makes each approved write exactly once, and no other', { timeout: LONG }, async () => {
      const { approved, refunds } = await killAtEveryStep(engine, 'create');
      expect(approved.length).toBeGreaterThan(9);
      expect(refunds.toSorted()).toEqual(approved.map((_, index) => `yes ${index + 1}`).toSorted());
      for (const { execution, key } of approved)
        expect([execution, key]).toEqual(['executed', { id: expect.any(Number) }]);
    });

    if (engine !== 'duckdb')
      it('applies all the steps of each set, once', { timeout: LONG }, async () => {
        const { approved, stock, parcels } = await killAtEveryStep(engine, 'steps');
        expect(approved.length).toBeGreaterThan(12);
        expect(approved.map(({ execution }) => execution)).toEqual(approved.map(() => 'executed'));
        expect(parcels).toEqual(approved.map((_, index) => [index + 1, 2]));
        expect(stock).toEqual(Array(2 * approved.length).fill(7));
      });

    if (engine === 'postgres')
      it('never takes its own change of many rows for a stale one', { timeout: LONG }, async () => {
        const { approved, stock } = await killAtEveryStep(engine, 'rows');
        expect(approved.length).toBeGreaterThan(7);
        expect(approved.map(({ execution }) => execution)).toEqual(approved.map(() => 'executed'));
        expect(stock).toEqual(Array(2 * approved.length).fill(7));
      });

    if (engine === 'postgres')
      it('never takes back a failure that reached the ledger', { timeout: LONG }, async () => {
        const { approved, notes } = await killAtEveryStep(engine, 'stale');
        expect(new Set(approved.map(({ execution }) => execution))).toEqual(new Set(['executed', 'failed']));
        expect(notes.map((note) => note === 'written')).toEqual(
          approved.map(({ execution }) => execution === 'executed'),
        );
      });
  });

describeShop(
  'three executors at once',
  (open, _engine, target) => {
    it('make each approved write exactly once, while they are killed and restarted', {
      timeout: LONG,
    }, async () => {
      const docket = await freshPostgres();
      const clock = manualClock(new Date().toISOString());
      const shop = await open({ clock, storage: await openForTest(docket) });
      const entries: string[] = [];
      for (let index = 0; index < 60; index++)
        entries.push(
          await shop.propose('refund_invoice', { values: { invoice_id: 99, kind: String(index) } }),
        );
      await shop.writes.close();

      const serve = async () => {
        const child = start({
          db: target.url,
          docket,
          contractText: contractFor('public'),
          life: 'serve',
        });
        onTestFinished(() => void child.kill('SIGKILL'));
        await once(child.stdout, 'data');
        return child;
      };
      const executors = await Promise.all([serve(), serve(), serve()]);
      const approve = (ids: string[]) =>
        Promise.all(ids.map((id) => shop.reviews.decide(reviewer('lead'), id, { decision: 'approve' })));
      for (const [index, executor] of executors.entries()) {
        await approve(entries.slice(index * 15, index * 15 + 15));
        executor.kill('SIGKILL');
        await serve();
      }
      await approve(entries.slice(45, 55));

      await vi.waitFor(
        async () => {
          const { items } = await shop.reviews.list(reviewer('lead'), { status: 'approved', limit: 100 });
          expect(items.map(({ execution }) => execution)).toEqual(Array(55).fill('executed'));
        },
        { timeout: LONG / 2, interval: 100 },
      );
      const kinds = (await shop.sql('SELECT kind FROM refund')).flat().map(Number);
      expect(kinds.toSorted((a, b) => a - b)).toEqual([...Array(55).keys()]);
    });
  },
  ['postgres'],
);
