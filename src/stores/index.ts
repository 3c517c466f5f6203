import type { Clock } from '../common/clock.js';
import type { Docket } from '../docket/docket.js';
import { openStorage } from './open-storage.js';

export { SetupError } from '../common/setup-error.js';
export { StorageError } from './storage-error.js';

export interface DocketStore {
  /** Pass it to `createGate`. */
  readonly docket: Docket;
  /** Lets go of the database. */
  close(): Promise<void>;
}

/**
 * Opens the Docket at `sqlite:PATH`, `postgres://…` or `memory:`, and makes it if there is none, unless
 * `create` is false. `clock` dates the audit log. It throws a `SetupError` if it cannot.
 */
export async function openDocket(
  url: string,
  options?: { readonly create?: boolean | undefined; readonly clock?: Clock | undefined },
): Promise<DocketStore> {
  const { docket, close } = await openStorage(url, options);
  return { docket, close };
}
