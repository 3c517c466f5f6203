// Declared writes in each state that a later release must carry on from, and the shop that they change.
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { parseContract } from '../../src/contract/load.js';
import { openDatabase } from '../../src/engines/open-database.js';
import { callerOf } from '../../src/policy/caller.js';
import { openReader } from '../../src/reads/open-reader.js';
import { openStorage } from '../../src/stores/open-storage.js';
import { writeTools } from '../../src/tools/writes/write-tools.js';
import { openWrites } from '../../src/writes/open-writes.js';
import { createReviews } from '../../src/writes/review/reviews.js';
import { AT } from './proposals.js';

const SHOP = `
  PRAGMA page_size = 1024;
  CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT, phone TEXT);
  CREATE TABLE sale (id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customer (id));
  CREATE TABLE item (id INTEGER PRIMARY KEY, sale_id INTEGER NOT NULL REFERENCES sale (id), quantity INTEGER NOT NULL);
  INSERT INTO customer VALUES (1, 'Ana', 'Braga', '91 1'), (2, 'Bo', 'Oslo', '92 2'), (3, 'Cy', 'Rome', '93 3'),
    (4, 'Di', 'Graz', '94 4'), (5, 'Ed', 'Bern', '95 5'), (6, 'Flo', NULL, NULL);`;

const CONTRACT = `version: "1.0"
name: shop
semantic:
  allowed_tables:
    - { schema: main, tables: [customer, sale, item] }
writes:
  - { name: move, table: main.customer, operation: update, key: [id], fields: { city: {} } }
  - { name: sell, table: main.sale, operation: create, fields: { customer_id: {} } }
  - { name: forget, table: main.customer, operation: delete, key: [id] }
  - { name: fix_phones, table: main.customer, operation: update, key: [id], max_rows: 9, fields: { phone: {} } }
  - name: place_order
    steps:
      - { name: sale, table: main.sale, operation: create, key: [id], fields: { customer_id: {} } }
      - { name: items, table: main.item, operation: create, max_rows: 9, fields: { sale_id: { from: sale.id }, quantity: {} } }
`;

const LEAD = { role: 'reviewer', name: 'lead', tenant: 'default' } as const;

const phones = (which: string) => ({
  from_query: `SELECT id, replace(phone, ' ', '') AS phone FROM customer WHERE ${which} ORDER BY id`,
});

const order = (customer_id: number, quantities: number[]) => ({
  steps: {
    sale: { values: { customer_id } },
    items: { rows: quantities.map((quantity) => ({ values: { quantity } })) },
  },
});

/** Leaves the shop at `shopPath`, and returns what a reader must know. */
export async function fillWrites(url: string, shopPath: string) {
  // A copy takes over the ledger's id only once the original is gone.
  const folder = mkdtempSync(join(tmpdir(), 'countersign-'));
  const original = join(folder, 'shop.sqlite');
  writeFileSync(original, '');
  const bare = new DatabaseSync(original);
  bare.exec(SHOP);
  bare.close();

  const clock = { now: () => new Date(AT) };
  const contract = parseContract(CONTRACT);
  const database = await openDatabase({ url: `sqlite:${original}`, writable: true });
  const { engine, writer } = database;
  if (!writer) throw new Error('The shop is not writable.');
  const storage = await openStorage(url, { clock });
  const reader = await openReader({ contract, engine });
  const quiet = { contractDigest: 'sha256:abc', reviewUrl: () => null, onError: console.error };
  const writes = await openWrites({ contract, reader, engine, writer, storage, clock, ...quiet });
  const reviews = createReviews({ storage, clock });
  const tools = writeTools(writes, { caller: callerOf(contract, { principal: 'support' }) });

  async function propose(name: string, input: object) {
    const result = await tools.find((tool) => tool.name === name)?.call(input, {});
    if (!result?.data || result.refusal) throw new Error(`${name} was not filed: ${result?.text}`);
    return String(result.data.entryId);
  }
  async function run(name: string, input: object, decision: object = {}) {
    const entryId = await propose(name, input);
    await reviews.decide(LEAD, entryId, { decision: 'approve', ...decision });
    await writes.executeApproved();
    return entryId;
  }
  const rows = {
    updated: await run(
      'move',
      { key: { id: 1 }, values: { city: 'Porto' } },
      { amendments: { city: 'Faro' } },
    ),
    created: await run('sell', { values: { customer_id: 1 } }),
    deleted: await run('forget', { key: { id: 6 } }),
    waiting: await propose('move', { key: { id: 2 }, values: { city: 'Tromsø' } }),
    approved: await propose('move', { key: { id: 3 }, values: { city: 'Pisa' } }),
  };
  const sets = {
    cleaned: await run('fix_phones', phones('id < 4'), {
      corrections: [{ row: 1, values: { phone: '111' } }],
      leaveOut: [2],
    }),
    ordered: await run('place_order', order(2, [1, 2])),
    waitingRows: await propose('fix_phones', phones('id > 3')),
    waitingOrder: await propose('place_order', order(3, [3, 4])),
  };
  await writes.close();
  await reviews.decide(LEAD, rows.approved, { decision: 'approve' });
  for (const part of [storage, database]) await part.close();
  copyFileSync(original, shopPath);
  rmSync(folder, { recursive: true });
  return `${JSON.stringify({ at: AT, contract: CONTRACT, rows, sets })}\n`;
}
