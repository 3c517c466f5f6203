import { destination, type Logger, pino, stdTimeFunctions } from 'pino';
import { messageOf, SetupError } from '../common/setup-error.js';
import { EngineError } from '../engines/engine-error.js';
import { IssuerError } from '../identity/issuer-error.js';
import { StorageError } from '../stores/storage-error.js';

const STANDARD_ERROR = 2;
const MOST_UNWRITTEN_BYTES = 8_000_000;

/** JSON lines on standard error. If nothing reads them they are dropped, and the server goes on. */
export function createLog(level: string): Logger {
  return pino(
    { level, timestamp: stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    destination({ dest: STANDARD_ERROR, sync: false, maxLength: MOST_UNWRITTEN_BYTES }),
  );
}

export function logFailure(log: Logger, error: unknown): void {
  if (error instanceof SetupError || error instanceof StorageError || error instanceof IssuerError)
    log.error(error.message);
  else if (error instanceof EngineError) {
    // In any other fault, the database may be quoting a value.
    const isQuotable = ['connection', 'busy', 'timeout', 'cancelled', 'permission', 'read-only'].includes(
      error.fault,
    );
    log.error({ fault: error.fault }, isQuotable ? error.message : 'The database refused a statement.');
  } else log.error({ stack: error instanceof Error ? error.stack : undefined }, messageOf(error));
}
