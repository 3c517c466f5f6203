import { systemClock } from '../../dist/common/clock.js';
import { parseContract } from '../../dist/contract/load.js';
import type { WriteEngine } from '../../dist/engines/engine.js';
import { openDatabase } from '../../dist/engines/open-database.js';
import { callerOf } from '../../dist/policy/caller.js';
import { openReader } from '../../dist/reads/open-reader.js';
import { openStorage } from '../../dist/stores/open-storage.js';
import { openWrites } from '../../dist/writes/open-writes.js';
import { createReviews } from '../../dist/writes/review/reviews.js';

export const LEAD = { role: 'reviewer', name: 'lead', tenant: 'default' } as const;

export interface Place {
  readonly schema: string;
  readonly db: string;
  readonly docket: string;
}

/** The writing half of a gateway, whose one write, `move`, sets a customer's city. */
export async function openWriting({ schema, db, docket }: Place, keys: object, onCommit: () => void) {
  const contract = parseContract({
    version: '1.0',
    name: 'bench',
    semantic: { allowed_tables: [{ schema, tables: ['customer'] }] },
    writes: [
      {
        name: 'move',
        table: `${schema}.customer`,
        operation: 'update',
        key: ['id'],
        fields: { city: {} },
        ...keys,
      },
    ],
  });
  const database = await openDatabase({ url: db, writable: true });
  const storage = await openStorage(docket);
  const real = database.writer as WriteEngine;
  const writes = await openWrites({
    contract,
    contractDigest: 'sha256:bench',
    reader: await openReader({ contract, engine: database.engine }),
    engine: database.engine,
    writer: { ...real, transaction: (work) => real.transaction(work).finally(onCommit) },
    storage,
    clock: systemClock,
    reviewUrl: () => null,
    onError: console.error,
  });
  const close = async () => {
    for (const part of [writes, storage, database]) await part.close();
  };
  return {
    writes,
    caller: callerOf(contract, { principal: 'agent' }),
    storage,
    reviews: createReviews({ storage }),
    close,
  };
}
