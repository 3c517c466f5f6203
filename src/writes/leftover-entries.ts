// A contract that has lost its last write can still have entries waiting. They need an executor, to fail them.
import type { Docket, Filter } from '../docket/docket.js';

const MOST_LOOKED_AT = 200;

const OPEN: readonly Filter[] = [
  { allTenants: true, unexecuted: true },
  { allTenants: true, status: 'pending' },
];

export async function hasOpenEntries(docket: Docket, contractName: string, now: Date): Promise<boolean> {
  const lists = await Promise.all(OPEN.map((filter) => docket.list(filter, { limit: MOST_LOOKED_AT }, now)));
  return lists.flat().some(({ attachment }) => Reflect.get(Object(attachment), 'contract') === contractName);
}
