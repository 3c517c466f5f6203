// What a read costs before MCP and the audit log: behind the engine's wall, with the rules too, and by a bare driver.
import { DatabaseSync } from '@photostructure/sqlite';
import pg from 'pg';
import { parseContract } from '../../dist/contract/load.js';
import { openDatabase } from '../../dist/engines/open-database.js';
import { callerOf } from '../../dist/policy/caller.js';
import { openReader } from '../../dist/reads/open-reader.js';
import { DEFAULT_READ_LIMITS } from '../../dist/reads/read-limits.js';
import { type Comparison, formatMs, takeTurns } from '../measure.js';

const READS_PER_ROUND = 100;
const FILTER = "tenant = 'acme' AND ";

async function bareDriver(db: string) {
  if (db.startsWith('sqlite:')) {
    const file = new DatabaseSync(db.slice('sqlite:'.length));
    return { read: (sql: string) => file.prepare(sql).all(), close: () => file.close() };
  }
  const client = new pg.Client(db);
  await client.connect();
  return { read: (sql: string) => client.query(sql), close: () => client.end() };
}

export async function readParts(
  name: string,
  db: string,
  terms: Parameters<typeof parseContract>[0],
  sqlOf: (count: number, filter?: string) => string,
): Promise<Comparison[]> {
  const contract = parseContract(terms);
  const caller = callerOf(contract, { principal: 'ann', attributes: { shop: 'acme' } });
  const { engine, close } = await openDatabase({ url: db });
  const reader = await openReader({ contract, engine });
  const bare = await bareDriver(db);
  let reads = 0;
  const many = (read: (count: number) => unknown) => async () => {
    for (let count = 0; count < READS_PER_ROUND; count++) await read(reads++);
  };
  const governed = async (count: number) => {
    const outcome = await reader.run({ sql: sqlOf(count), caller });
    if (outcome.kind !== 'rows') throw new Error(`a read gave no rows: ${JSON.stringify(outcome)}`);
  };
  const times = await takeTurns(
    {
      bare: many((count) => bare.read(sqlOf(count, FILTER))),
      walled: many((count) => engine.read(sqlOf(count, FILTER), DEFAULT_READ_LIMITS)),
      governed: many(governed),
    },
    { warmUp: 20, rounds: 21 },
  ).finally(() => Promise.all([close(), bare.close()]));
  const row = (part: string, ms: number): Comparison => ({
    name: `${name}, in process: ${part}`,
    ours: formatMs(ms / READS_PER_ROUND),
    baseline: `${formatMs(times.bare / READS_PER_ROUND)}, the bare driver`,
    target: `none (${formatMs((ms - times.bare) / READS_PER_ROUND)} more)`,
    met: null,
  });
  return [row('the wall and the timeout alone', times.walled), row('with the rules too', times.governed)];
}
