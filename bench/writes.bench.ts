// From approval to the changed row, beside a bare durable update through the same driver.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { DatabaseSync } from '@photostructure/sqlite';
import pg from 'pg';
import { createDatabase } from '../test/support/databases.js';
import { startPostgres } from '../test/support/local-servers.js';
import { type Comparison, formatMs, median, millisecondsOf } from './measure.js';
import { LEAD, openWriting, type Place } from './writes/open-writing.js';

const WARM_UP = 100;
const ROUNDS = 300;
const ROUNDS_FROM_ANOTHER_PROCESS = 15;
const PROGRAM = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const SETUP = `CREATE TABLE customer (id INTEGER PRIMARY KEY, city VARCHAR(40)); INSERT INTO customer VALUES (1, 'a'), (2, 'b')`;

interface Subject extends Place {
  readonly name: string;
  bareUpdate(city: string): unknown;
}

async function compare(subject: Subject): Promise<Comparison[]> {
  const now = () => performance.timeOrigin + performance.now();
  let onCommit = (_at: number) => {};
  const { writes, caller, storage, reviews, close } = await openWriting(subject, {}, () => onCommit(now()));
  let storedAt = 0;
  await storage.subscribe(({ kind }) => {
    if (kind === 'decision') storedAt = now();
  });
  let proposals = 0;

  /** Proposes a change, has `approve` approve it, and gives the instants on the way to its commit. */
  async function run(approve: (entryId: string) => Promise<unknown>) {
    const request = { key: { id: 1 }, values: { city: `city ${proposals++}` } };
    const { entryId } = (await writes.propose('move', { caller }, request)).status;
    // No person approves before the proposal's own audit record is sealed.
    await storage.audit.flush();
    const committed = new Promise<number>((resolve) => {
      onCommit = resolve;
    });
    const calledAt = now();
    const [committedAt] = await Promise.all([committed, approve(entryId)]);
    await writes.executeApproved();
    const { execution, decidedAt } = await reviews.get(LEAD, entryId);
    if (execution !== 'executed') throw new Error(`a write was ${execution}`);
    return { calledAt, committedAt, decidedAt: Date.parse(decidedAt ?? '') };
  }

  try {
    const samples = { bare: [] as number[], fromStored: [] as number[], fromCall: [] as number[] };
    for (let round = -WARM_UP; round < ROUNDS; round++) {
      const { calledAt, committedAt } = await run((id) => reviews.decide(LEAD, id, { decision: 'approve' }));
      await storage.audit.flush();
      const bare = await millisecondsOf(() => subject.bareUpdate(`city ${round}`));
      if (round < 0) continue;
      samples.bare.push(bare);
      samples.fromStored.push(committedAt - storedAt);
      samples.fromCall.push(committedAt - calledAt);
    }
    const { token } = await storage.tokens.create(LEAD);
    const remote: number[] = [];
    for (let round = 0; round < ROUNDS_FROM_ANOTHER_PROCESS; round++) {
      const { committedAt, decidedAt } = await run((id) =>
        promisify(execFile)(process.execPath, [
          PROGRAM,
          'docket',
          'approve',
          id,
          '--token',
          token,
          '--docket',
          subject.docket,
        ]),
      );
      remote.push(committedAt - decidedAt);
    }

    const bare = median(samples.bare);
    const beside = (name: string, ours: number): Comparison => ({
      name: `${subject.name}: ${name}`,
      ours: formatMs(ours),
      baseline: `${formatMs(bare)} (a bare durable update)`,
      target: `at most 5×: ${(ours / bare).toFixed(1)}×`,
      met: ours <= 5 * bare,
    });
    return [
      beside('from the stored approval to the changed row', median(samples.fromStored)),
      beside("the same, with the approval's own commit", median(samples.fromCall)),
      {
        name: `${subject.name}: from an approval in another process`,
        ours: `${formatMs(median(remote))} (worst ${formatMs(Math.max(...remote))})`,
        baseline: 'none',
        target: 'under a second',
        met: Math.max(...remote) < 1000,
      },
    ];
  } finally {
    await close();
  }
}

async function onSqlite(): Promise<Comparison[]> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  const path = join(folder, 'shop.sqlite');
  const bare = new DatabaseSync(path, { timeout: 10_000 });
  try {
    // As durable as the gateway's own writer.
    bare.exec(`PRAGMA synchronous = EXTRA; ${SETUP}`);
    const update = bare.prepare('UPDATE customer SET city = ? WHERE id = 2');
    const docket = `sqlite:${join(folder, 'docket.sqlite')}`;
    return await compare({
      name: 'SQLite',
      schema: 'main',
      db: `sqlite:${path}`,
      docket,
      bareUpdate: (city) => update.run(city),
    });
  } finally {
    bare.close();
    rmSync(folder, { recursive: true });
  }
}

async function onPostgres(): Promise<Comparison[]> {
  const server = await startPostgres();
  const [db, docket] = [await createDatabase(server.url), await createDatabase(server.url)];
  const bare = new pg.Client(db);
  try {
    await bare.connect();
    await bare.query(SETUP);
    const bareUpdate = (city: string) => bare.query('UPDATE customer SET city = $1 WHERE id = 2', [city]);
    return await compare({ name: 'PostgreSQL', schema: 'public', db, docket, bareUpdate });
  } finally {
    await bare.end();
    await server.stop();
  }
}

export default async function (): Promise<Comparison[]> {
  return [...(await onSqlite()), ...(await onPostgres())];
}
