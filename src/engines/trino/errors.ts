import { EngineError, type EngineFault } from '../engine-error.js';

export interface TrinoFailure {
  readonly message: string;
  readonly errorName: string;
  readonly errorType: string;
  /** Only the parser and the analyzer give one, and they have read no row. */
  readonly errorLocation?: unknown;
}

const CLUSTER_IS_DOWN =
  /^(SERVER_(STARTING_UP|SHUTTING_DOWN)|NO_NODES_AVAILABLE|REMOTE_HOST_GONE|REMOTE_TASK_MISMATCH|TOO_MANY_REQUESTS_FAILED|PAGE_TRANSPORT_\w+|ABANDONED_\w+)$/;

const FAULTS = new Map<string, EngineFault>([
  ['PERMISSION_DENIED', 'permission'],
  ['EXCEEDED_TIME_LIMIT', 'timeout'],
  ['USER_CANCELED', 'cancelled'],
  ['ADMINISTRATIVELY_KILLED', 'cancelled'],
  ['ADMINISTRATIVELY_PREEMPTED', 'cancelled'],
]);

export function trinoError({ message, errorName, errorType, errorLocation }: TrinoFailure): EngineError {
  // Its own words name the cluster's machines.
  if (CLUSTER_IS_DOWN.test(errorName))
    return new EngineError('connection', `Trino could not finish the query (${errorName}). Try again.`, {
      cause: new Error(message),
    });
  const otherwise =
    errorType === 'INSUFFICIENT_RESOURCES' ? 'resources' : errorLocation ? 'invalid' : 'runtime';
  return new EngineError(FAULTS.get(errorName) ?? otherwise, message);
}
