// Gateways in a process that a test can kill. Steps are counted by wrapping the real engine and Docket.
//
// `die` runs one gateway after another. Each approves a write and freezes one step later than the last,
// holding its transaction open, until one reaches the end. Then the process kills itself, and all of them.
// `recover` starts each of them again, twice at once. `serve` is one plain executor.
import { copyFileSync } from 'node:fs';
import { systemClock } from '../../dist/common/clock.js';
import { parseContract } from '../../dist/contract/load.js';
import { openDatabase } from '../../dist/engines/open-database.js';
import { callerOf } from '../../dist/policy/caller.js';
import { openReader } from '../../dist/reads/open-reader.js';
import { openStorage } from '../../dist/stores/open-storage.js';
import { openWrites } from '../../dist/writes/open-writes.js';
import { createReviews } from '../../dist/writes/review/reviews.js';

const { life, db, docket, contractText, scenario, gateways } = JSON.parse(process.argv[2]);
const lead = { role: 'reviewer', name: 'lead', tenant: 'default' };
const contract = parseContract(contractText);
const agent = { caller: callerOf(contract, { principal: 'support' }) };
const storage = await openStorage(docket);
const readers = new Map();

/** A file has one writer at a time, so each gateway gets a copy. On a server they differ by contract. */
async function openGateway(number, step = (run) => run()) {
  const [, path] = /^(?:sqlite|duckdb):(.+)/.exec(db) ?? [];
  if (path && life === 'die') copyFileSync(path, `${path}${number}`);
  const url = path ? `${db}${number}` : db;
  const database = await openDatabase({ url, writable: true });
  if (!readers.has(url)) readers.set(url, await openReader({ contract, engine: database.engine }));
  const sql = async (text) => (await database.writer.transaction((each) => each.execute(text))).rows;
  const stepped = (owner, ...methods) =>
    new Proxy(owner, {
      get: (_, name) =>
        methods.includes(name) ? (...parts) => step(() => owner[name](...parts)) : owner[name].bind(owner),
    });
  const docket = stepped(storage.docket, 'list', 'update');
  const start = () =>
    openWrites({
      contract: { ...contract, name: `shop${number}` },
      contractDigest: 'sha256:test',
      reader: readers.get(url),
      engine: database.engine,
      writer: {
        ...database.writer,
        transaction: (work) =>
          step(() =>
            database.writer.transaction(async (real) => {
              await step(() => {});
              return work(stepped(real, 'execute'));
            }),
          ),
      },
      storage: {
        docket,
        declarations: storage.declarations,
        subscribe: (listener) => storage.subscribe(listener),
      },
      clock: systemClock,
      reviewUrl: () => null,
      onError: console.error,
    });
  return { url, database, sql, start, reviews: createReviews({ storage: { ...storage, docket } }) };
}

async function file(number, { sql, reviews }, writes) {
  const propose = async (name, request) => (await writes.propose(name, agent, request)).status.entryId;
  if (scenario === 'stale') {
    await sql(`INSERT INTO line VALUES (500, ${number}, 'seen')`);
    const entryId = await propose('edit_line', {
      key: { invoice_id: 500, place: number },
      values: { note: 'written' },
    });
    await sql(`UPDATE line SET note = 'stale' WHERE invoice_id = 500 AND place = ${number}`);
    return entryId;
  }
  const bins = [2 * number, 2 * number + 1];
  const rowsOf = (values) => ({ rows: bins.map((id) => ({ key: { id }, values })) });
  if (scenario !== 'create') await sql(`INSERT INTO bin VALUES ${bins.map((id) => `(${id}, 10)`)}`);
  if (scenario === 'rows') return propose('count_bins', rowsOf({ stock: 7 }));
  if (scenario === 'steps')
    return propose('ship', {
      steps: {
        parcel: { values: { number } },
        parts: { rows: bins.map((bin_id) => ({ values: { bin_id } })) },
        bins: rowsOf({ stock: { add: -3 } }),
      },
    });
  const refund = (kind) =>
    propose('refund_invoice', { values: { invoice_id: 99, kind: `${kind} ${number}` } });
  await refund('waits');
  await reviews.decide(lead, await refund('no'), { decision: 'reject', reason: 'No.' });
  return refund('yes');
}

/** Resolves to whether the gateway froze before its write was reported. */
async function runUntilStep(fatalStep) {
  let steps = Number.NEGATIVE_INFINITY;
  let freeze;
  const frozen = new Promise((resolve) => {
    freeze = () => new Promise(() => resolve(true));
  });
  const gateway = await openGateway(fatalStep, async (run) => {
    if (steps >= fatalStep) await freeze();
    try {
      return await run();
    } finally {
      if (++steps >= fatalStep) await freeze();
    }
  });
  const writes = await gateway.start();
  const entryId = await file(fatalStep, gateway, writes);
  await writes.executeApproved();
  steps = 0;
  const approval = gateway.reviews.decide(lead, entryId, { decision: 'approve' });
  return Promise.race([frozen, approval.then(() => writes.executeApproved()).then(() => false)]);
}

if (life === 'die') {
  let fatalStep = 1;
  while (await runUntilStep(fatalStep)) fatalStep++;
  process.stdout.write(String(fatalStep), () => process.kill(process.pid, 'SIGKILL'));
} else if (life === 'recover') {
  const opened = [];
  for (let number = 1; number <= gateways; number++) {
    const gateway = await openGateway(number);
    opened.push(gateway);
    // A row that was stale is now as the reviewer saw it, which must not revive a failure.
    await gateway.sql("UPDATE line SET note = 'seen' WHERE note = 'stale'");
    const rivals = await Promise.all([gateway.start(), gateway.start()]);
    await Promise.all(rivals.map((writes) => writes.executeApproved()));
    for (const writes of rivals) await writes.close();
  }
  const databases = [...new Map(opened.map((gateway) => [gateway.url, gateway])).values()];
  const rows = async (text) => (await Promise.all(databases.map(({ sql }) => sql(text)))).flat();
  console.log(
    JSON.stringify({
      entries: (await createReviews({ storage }).list(lead, { limit: 1000 })).items,
      ledger: await rows("SELECT entry_id, outcome FROM countersign_applied WHERE entry_id <> 'database'"),
      refunds: (await rows('SELECT kind FROM refund')).flat(),
      stock: (await rows('SELECT stock FROM bin')).flat(),
      parcels: await rows(
        'SELECT number, count(bin_id) FROM parcel LEFT JOIN part ON parcel_id = parcel.id GROUP BY parcel.id, number ORDER BY number',
      ),
      notes: (await rows('SELECT note FROM line WHERE invoice_id = 500 ORDER BY place')).flat(),
    }),
  );
  for (const part of [storage, ...opened.map(({ database }) => database)]) await part.close();
} else {
  await (await openGateway('')).start();
  console.log('ready');
  for await (const _ of process.stdin);
  process.exit();
}
