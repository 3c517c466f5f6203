import type { Logger } from 'pino';
import { messageOf } from '../../common/setup-error.js';
import type { ServerOptions } from '../site.js';
import { probe } from './probe.js';

/** Without the schema's version, SQLite would answer and never look at its file. */
const LIMITS = { timeoutMs: 10_000, maxRows: 1, maxBytes: 1000, withSchemaVersion: true };

/** Whether each answers now. Neither throws, or takes more than a moment. */
export interface Health {
  docket(): Promise<boolean>;
  /** True for an inbox that has no database. */
  database(): Promise<boolean>;
}

export function watchHealth({ storage, log, gateway }: ServerOptions): Health {
  return {
    docket: watched('The Docket', log, async () => {
      if (!(await storage.healthy())) throw new Error('It failed a check.');
    }),
    database: watched('The database', log, async (signal) => {
      const { engine, writer } = gateway?.current.target ?? {};
      // Callers never get a pool's last connection, so this does not wait behind their queries.
      await Promise.all([engine?.read('SELECT 1', { ...LIMITS, signal }), writer?.check?.(signal)]);
    }),
  };
}

/** The log is told of each change, and not of each look. */
function watched(
  what: string,
  log: Logger,
  check: (signal: AbortSignal) => Promise<void>,
): () => Promise<boolean> {
  let wasUp = true;
  const ask = probe(
    (signal) => check(signal).then(() => true),
    (error) => wasUp && log.error(`${what} is unavailable: ${messageOf(error)}`),
  );
  return async () => {
    const isUp = (await ask()) !== null;
    if (isUp && !wasUp) log.info(`${what} answers again.`);
    wasUp = isUp;
    return isUp;
  };
}
