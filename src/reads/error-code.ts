import type { EngineFault } from '../engines/engine-error.js';

export type ReadErrorCode = 'timeout' | 'cancelled' | 'busy' | 'database-unavailable' | 'query-failed';

export function errorCode(fault: EngineFault): ReadErrorCode {
  if (fault === 'timeout' || fault === 'cancelled' || fault === 'busy') return fault;
  return fault === 'connection' ? 'database-unavailable' : 'query-failed';
}

/** A cancelled call, an outage and a query that never ran are no mistakes of the agent's. */
export const isBlameless = (fault: EngineFault): boolean =>
  fault === 'cancelled' || fault === 'connection' || fault === 'busy';
