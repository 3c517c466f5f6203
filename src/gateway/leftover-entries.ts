// A contract that has lost its last write can still have entries waiting. They need an executor, to fail them.
import { SetupError } from '../common/setup-error.js';
import type { Docket, Filter } from '../docket/docket.js';
import { openReading, type Reading, type ReadingOptions } from './open-reading.js';

const MOST_LOOKED_AT = 200;

const OPEN: readonly Filter[] = [
  { allTenants: true, unexecuted: true },
  { allTenants: true, status: 'pending' },
];

export async function hasOpenEntries(docket: Docket, contractName: string, now: Date): Promise<boolean> {
  const lists = await Promise.all(OPEN.map((filter) => docket.list(filter, { limit: MOST_LOOKED_AT }, now)));
  return lists.flat().some(({ attachment }) => Reflect.get(Object(attachment), 'contract') === contractName);
}

/** Where writing is no longer possible, the gateway still serves reads. */
export async function reopenForWrites(
  { contract, database }: Reading,
  options: ReadingOptions,
): Promise<Reading> {
  await database.close();
  try {
    return await openReading({ ...options, contract }, () => true);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    const reading = await openReading({ ...options, contract });
    return {
      ...reading,
      warnings: [
        ...reading.warnings,
        `Entries of this contract's former writes cannot be settled: ${error.message}`,
      ],
    };
  }
}
