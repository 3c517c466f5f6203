// One life of a gateway. It first finishes what the last life left, then files writes of its own, approves
// one, and is killed that many steps later. The steps are counted by wrapping the real engine and Docket.
import { systemClock } from '../../dist/common/clock.js';
import { parseContract } from '../../dist/contract/load.js';
import { openDatabase } from '../../dist/engines/open-database.js';
import { openReader } from '../../dist/reads/open-reader.js';
import { openStorage } from '../../dist/stores/open-storage.js';
import { openWrites } from '../../dist/writes/open-writes.js';
import { createReviews } from '../../dist/writes/review/reviews.js';

const { db, docket, contractText, scenario, fatalStep } = JSON.parse(process.argv[2]);
const lead = { role: 'reviewer', name: 'lead', tenant: 'default' };
const agent = { principal: 'support', tenant: 'default' };

let steps = null;
function step(result) {
  if (steps !== null && ++steps === fatalStep) process.kill(process.pid, 'SIGKILL');
  return result;
}

const contract = parseContract(contractText);
const database = await openDatabase({ url: db, writable: true });
const storage = await openStorage(docket);
const sql = async (text) => (await database.writer.transaction((each) => each.execute(text))).rows;

// A row that was stale when the last life died is now as the reviewer saw it, which must not revive a failure.
await sql("UPDATE line SET note = 'seen' WHERE note = 'stale'");

for (const method of ['list', 'update']) {
  const real = storage.docket[method].bind(storage.docket);
  storage.docket[method] = (...parts) => real(...parts).then(step);
}
const writes = await openWrites({
  contract,
  contractDigest: 'sha256:test',
  reader: await openReader({ contract, engine: database.engine }),
  writer: {
    ...database.writer,
    transaction: (work) =>
      database.writer
        .transaction((real) => work(step({ execute: (...parts) => real.execute(...parts).then(step) })))
        .finally(step),
  },
  storage,
  clock: systemClock,
  reviewUrl: () => null,
  onError: console.error,
});
await writes.executeApproved();
const reviews = createReviews({ storage });
const propose = async (name, request) => (await writes.propose(name, agent, request)).status.entryId;
const refund = (kind) =>
  propose('refund_invoice', { values: { invoice_id: 99, kind: `${kind} ${fatalStep}` } });

const SCENARIOS = {
  async create() {
    await refund('waits');
    await reviews.decide(lead, await refund('no'), { decision: 'reject', reason: 'No.' });
    return refund('yes');
  },
  async stale() {
    await sql(`INSERT INTO line VALUES (500, ${fatalStep}, 'seen')`);
    const key = { invoice_id: 500, place: fatalStep };
    const entryId = await propose('edit_line', { key, values: { note: 'written' } });
    await sql(`UPDATE line SET note = 'stale' WHERE invoice_id = 500 AND place = ${fatalStep}`);
    return entryId;
  },
};

if (scenario === 'serve') {
  console.log('ready');
  for await (const _ of process.stdin);
} else {
  const entryId = await SCENARIOS[scenario]();
  steps = 0;
  await reviews.decide(lead, entryId, { decision: 'approve' });
  await writes.executeApproved();
  steps = null;
  console.log(
    JSON.stringify({
      entries: (await reviews.list(lead, { limit: 1000 })).items,
      ledger: await sql("SELECT entry_id, outcome FROM countersign_applied WHERE entry_id <> 'database'"),
      refunds: (await sql('SELECT kind FROM refund ORDER BY id')).flat(),
      notes: (await sql('SELECT note FROM line WHERE invoice_id = 500 ORDER BY place')).flat(),
    }),
  );
}
for (const part of [writes, storage, database]) await part.close();
