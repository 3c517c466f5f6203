import type { Dialect } from '../sql/dialect.js';
import type { Parameter, StatementResult, WriteEngine, WriteTransaction } from './engine.js';
import { EngineError, StaleConnectionError } from './engine-error.js';
import type { Link, Pool } from './pool.js';

/** How one engine runs a write transaction on one of its connections. */
export interface WriteSteps<L> {
  begin(link: L): Promise<unknown>;
  execute(link: L, sql: string, parameters: readonly Parameter[]): Promise<StatementResult>;
  /** Rejects unless the transaction really was committed. */
  commit(link: L): Promise<unknown>;
  rollback(link: L): Promise<unknown>;
}

const TRANSACTION_TIMEOUT_MS = 120_000;

/** Opens one connection first, so that a wrong role or file is found at start-up. */
export async function pooledWriter<L extends Link>(
  dialect: Dialect,
  pool: Pool<L>,
  steps: WriteSteps<L>,
): Promise<WriteEngine> {
  const options = { timeoutMs: TRANSACTION_TIMEOUT_MS };
  await pool.use(options, async () => {});
  return {
    dialect,
    transaction: (work) => pool.use(options, (link) => transact(link, steps, work)),
    close: () => pool.close(),
  };
}

async function transact<L extends Link, T>(
  link: L,
  steps: WriteSteps<L>,
  work: (transaction: WriteTransaction) => Promise<T>,
): Promise<T> {
  await steps.begin(link);
  let ended: EngineError | null = null;
  let queue: Promise<unknown> = Promise.resolve();
  const step = <R>(run: () => Promise<R>): Promise<R> => {
    const result = queue.then(async () => {
      if (ended) throw ended;
      try {
        return await run();
      } catch (error) {
        // Past BEGIN, nothing may be sent again.
        if (error instanceof StaleConnectionError) throw new EngineError('connection', error.message);
        // MySQL rolls back a deadlocked transaction, and would run what follows in a new one.
        if (error instanceof EngineError && error.fault === 'conflict') ended = error;
        throw error;
      }
    });
    queue = result.catch(() => {});
    return result;
  };

  try {
    const result = await work({
      execute: (sql, parameters = []) => step(() => steps.execute(link, sql, parameters)),
    });
    await step(() => steps.commit(link));
    return result;
  } catch (error) {
    await queue;
    await steps.rollback(link).catch(() => link.close());
    throw error;
  } finally {
    ended = new EngineError('invalid', 'The transaction has ended.');
  }
}
