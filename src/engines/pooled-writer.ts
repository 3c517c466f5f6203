import { SetupError } from '../common/setup-error.js';
import type { Dialect } from '../sql/dialect.js';
import { writesSpec } from '../sql/dialects/index.js';
import type {
  Parameter,
  StatementOptions,
  StatementResult,
  WriteEngine,
  WriteTransaction,
} from './engine.js';
import { EngineError, StaleConnectionError } from './engine-error.js';
import { LOCK_TIMEOUT_MS } from './limits.js';
import type { Link, Pool } from './pool.js';

export interface WriteStatement extends StatementOptions {
  readonly sql: string;
  readonly parameters: readonly Parameter[];
}

/** How one engine runs a write transaction on one of its connections. */
export type WriteSteps<L> = {
  isReadOnly?(link: L): Promise<boolean>;
  /** Rejects unless the transaction really was committed. */
  commit(link: L): Promise<unknown>;
  rollback(link: L): Promise<unknown>;
} & (
  | {
      begin(link: L, lockWaitMs: number): Promise<unknown>;
      execute(link: L, sql: string, parameters: readonly Parameter[]): Promise<StatementResult>;
    }
  | {
      /** Sends the statements in one round trip. The first of a transaction's has `opening`, and also begins it. */
      pipeline(
        link: L,
        statements: readonly WriteStatement[],
        opening: { readonly lockWaitMs: number } | null,
      ): Promise<StatementResult[]>;
    }
);

const TRANSACTION_TIMEOUT_MS = 120_000;

/** Opens one connection first, so that a wrong role or file is found at start-up. */
export async function pooledWriter<L extends Link>(
  dialect: Dialect,
  pool: Pool<L>,
  steps: WriteSteps<L>,
): Promise<WriteEngine> {
  const options = { timeoutMs: TRANSACTION_TIMEOUT_MS };
  if (await pool.use(options, async (link) => steps.isReadOnly?.(link))) {
    await pool.close();
    throw new SetupError(
      'The contract declares writes, but the database is a replica, or read-only for this role. Give --write-db the URL of the primary, with a role that may write.',
    );
  }
  const requireWritable = async (link: L): Promise<void> => {
    if (!(await steps.isReadOnly?.(link))) return;
    await link.close();
    throw new EngineError('read-only', 'The database that takes the writes has become read-only.');
  };
  let lastCheck = Promise.resolve();
  return {
    dialect,
    concurrency: pool.size,
    check(signal) {
      // Being busy is no fault, so the last answer stands.
      if (steps.isReadOnly && !pool.isFull) lastCheck = pool.use({ ...options, signal }, requireWritable);
      return lastCheck;
    },
    transaction: (work, { lockWaitMs = LOCK_TIMEOUT_MS } = {}) =>
      pool.use(options, (link) =>
        transact(link, steps, lockWaitMs, work).catch(async (error: unknown) => {
          // After a failover the address leads to the new primary, but this connection still leads to the old.
          if (error instanceof EngineError && error.fault === 'read-only' && writesSpec(dialect).failsOver)
            await link.close();
          throw error;
        }),
      ),
    close: () => pool.close(),
  };
}

async function transact<L extends Link, T>(
  link: L,
  steps: WriteSteps<L>,
  lockWaitMs: number,
  work: (transaction: WriteTransaction) => Promise<T>,
): Promise<T> {
  if ('begin' in steps) await steps.begin(link, lockWaitMs);
  let hasBegun = 'begin' in steps;
  let ended: unknown = null;
  let queue: Promise<unknown> = Promise.resolve();
  const step = <R>(run: (isFirst: boolean) => Promise<R>): Promise<R> => {
    const result = queue.then(async () => {
      if (ended) throw ended;
      const isFirst = !hasBegun;
      hasBegun = true;
      try {
        return await run(isFirst);
      } catch (error) {
        // Past BEGIN, nothing may be sent again.
        const isLost = error instanceof StaleConnectionError && !isFirst;
        // MySQL and SQLite can roll back by themselves, and would commit each statement that followed.
        ended = isLost ? new EngineError('connection', error.message) : error;
        throw ended;
      }
    });
    queue = result.catch(() => {});
    return result;
  };

  let unsent: { readonly statements: WriteStatement[]; readonly results: Promise<StatementResult[]> } | null =
    null;
  const execute: WriteTransaction['execute'] = async (sql, parameters = [], options = {}) => {
    if (ended) throw ended;
    if ('execute' in steps) return step(() => steps.execute(link, sql, parameters));
    const statements = unsent?.statements ?? [];
    const position = statements.push({ sql, parameters, ...options }) - 1;
    unsent ??= {
      statements,
      results: step((isFirst) => {
        unsent = null;
        return steps.pipeline(link, statements, isFirst ? { lockWaitMs } : null);
      }),
    };
    return (await unsent.results)[position] as StatementResult;
  };
  const end = (): void => {
    ended = new EngineError('invalid', 'The transaction has ended.');
  };

  try {
    const result = await work({ execute });
    await step(async (isEmpty) => {
      end();
      if (!isEmpty) await steps.commit(link);
    });
    return result;
  } catch (error) {
    // Ended first, since a statement that came after the rollback would commit by itself.
    end();
    await queue;
    await steps.rollback(link).catch(() => link.close());
    throw error;
  }
}
