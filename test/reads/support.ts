import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { WriteEngine } from '../../src/engines/engine.js';
import { loadFor, type ReadingOptions, readingOf } from '../../src/gateway/open-reading.js';
import { openTarget } from '../../src/gateway/open-target.js';
import { callerOf } from '../../src/policy/caller.js';
import type { ReadOutcome } from '../../src/reads/read-outcome.js';
import { scratchFolder } from '../support/scratch.js';

export const SHOP = `
  CREATE TABLE plans (id INTEGER PRIMARY KEY, name VARCHAR(20), card VARCHAR(20));
  INSERT INTO plans VALUES (1, 'secret-basic', '4111');
  CREATE TABLE numbers (n INTEGER);
  INSERT INTO numbers VALUES ${Array.from({ length: 1000 }, (_, n) => `(${n + 1})`)};`;

export const QUICK = 'SELECT id FROM plans';

const ENDLESS =
  'SELECT sum(a.n * b.n % (c.n + d.n + e.n)) FROM numbers a, numbers b, numbers c, numbers d, numbers e';

/** A server sleeps through it, which spares the machine. */
export const slowOn = (url: string) =>
  url.startsWith('postgres')
    ? 'SELECT pg_sleep(170)'
    : url.startsWith('mysql')
      ? 'SELECT sleep(170)'
      : ENDLESS;

interface Options extends Partial<ReadingOptions> {
  readonly seconds?: number;
  readonly writable?: boolean;
}

/** Reads under a column rule, so that each is checked against the live schema. */
export async function governed(db: string, { seconds = 150, writable = false, ...options }: Options = {}) {
  const schema = db.startsWith('mysql')
    ? new URL(db).pathname.slice(1)
    : db.startsWith('postgres')
      ? 'public'
      : 'main';
  const file = join(scratchFolder(), 'contract.json');
  const cards = {
    name: 'cards',
    description: 'Cards',
    enforcement: 'block',
    query_check: { blocked_columns: ['card'] },
  };
  const semantic = {
    allowed_tables: [{ schema, tables: ['*'] }],
    allowed_functions: ['pg_sleep', 'sleep', 'range', 'repeat', 'printf', 'zeroblob'],
    rules: [cards],
  };
  writeFileSync(
    file,
    JSON.stringify({ name: 'shop', semantic, resources: { max_query_time_seconds: seconds } }),
  );
  const heard: Error[] = [];
  const onError = (error: unknown) => void heard.push(error as Error);
  const given = { contract: file, db, onError, ...options };
  const database = await openTarget(given, writable);
  onTestFinished(() => database.close());
  const { contract, reader } = await readingOf(await loadFor(given), database, given);
  const run = (sql: string, principal = 'ann', signal?: AbortSignal) =>
    reader.run({ sql, caller: callerOf(contract, { principal }), signal });
  const ending = (...call: Parameters<typeof run>) => run(...call).then(endingOf);
  return { reader, engine: database.engine, writer: database.writer as WriteEngine, heard, run, ending };
}

const endingOf = (outcome: ReadOutcome) => (outcome.kind === 'error' ? outcome.fault : outcome.kind);
