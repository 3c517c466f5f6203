import type { EngineFault } from '../engines/engine-error.js';

export type ReadErrorCode = 'timeout' | 'cancelled' | 'database-unavailable' | 'query-failed';

export function errorCode(fault: EngineFault): ReadErrorCode {
  if (fault === 'timeout' || fault === 'cancelled') return fault;
  return fault === 'connection' ? 'database-unavailable' : 'query-failed';
}
