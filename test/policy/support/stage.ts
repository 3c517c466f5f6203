// A real database that is filled again for each world, and what a query comes to on it.
import type { Engine, ReadResult } from '../../../src/engines/engine.js';
import { EngineError, type EngineFault } from '../../../src/engines/engine-error.js';
import { callerOf } from '../../../src/policy/caller.js';
import { openReader } from '../../../src/reads/open-reader.js';
import type { ReadOutcome } from '../../../src/reads/read-outcome.js';
import { type EngineName, openWith } from '../../guard/support/engines.js';
import { onTrino } from '../../support/local-trino.js';
import { SCHEMA } from './from-clause.js';
import { MASK_KEY } from './masks.js';
import { claimsOf, contractFor, type Policy } from './random-policy.js';
import type { RandomQuery } from './random-queries.js';
import { LOOSE_POSTGRES_COLLATION } from './tables.js';

export type Outcome =
  | { readonly kind: 'rows'; readonly names: string[]; readonly types: string[]; readonly rows: string[] }
  | { readonly kind: 'failure'; readonly fault: EngineFault; readonly message: string }
  | { readonly kind: 'refusal'; readonly codes: string[]; readonly message: string };

export type Stage = Awaited<ReturnType<typeof openStage>>;

type Text = Pick<RandomQuery, 'sql' | 'isOrdered'>;

const CAPS = { maxRows: 1_000_000, maxBytes: 500_000_000 };

/** A long name can be cut in the middle of it. */
const MARIADB_SCHEMA = /countersign_[\da-f]*/g;

const SETUP: Record<EngineName, string> = {
  // With no statistics, the planner takes these queries for costly ones, and spends seconds compiling them.
  postgres: `${LOOSE_POSTGRES_COLLATION};
    DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET jit = off', current_database()); END $$`,
  mysql: 'SELECT 1',
  sqlite: '',
  trino: '',
  // Handing such small queries to other threads takes longer than running them.
  duckdb: 'SET threads = 1',
};

/** A lost connection or a timeout says nothing about the query, and must not pass for a failure on both sides. */
function failure({ fault, message }: { fault: EngineFault; message: string }, sql: string): Outcome {
  if (fault !== 'invalid' && fault !== 'runtime') throw new Error(`${fault}: ${message}\n${sql}`);
  return { kind: 'failure', fault, message };
}

function rowsOf({ columns, rows }: ReadResult, { isOrdered }: Text): Outcome {
  const texts = rows.map((row) => JSON.stringify(row));
  return {
    kind: 'rows',
    names: columns.map(({ name }) => name.replace(MARIADB_SCHEMA, SCHEMA)),
    types: columns.map(({ type }) => type),
    rows: isOrdered ? texts : texts.sort(),
  };
}

export function outcomeOf(read: ReadOutcome, query: Text): Outcome {
  if (read.kind === 'rows') return rowsOf(read.result, query);
  if (read.kind === 'error') return failure(read, query.sql);
  const codes = read.violations.map(({ code }) => code);
  return { kind: 'refusal', codes, message: read.violations[0]?.message ?? '' };
}

/** Runs the text as it is, with no gateway. */
export async function plainOutcome(engine: Engine, schema: string, query: Text): Promise<Outcome> {
  try {
    const result = await engine.read(query.sql.replaceAll(SCHEMA, schema), { ...CAPS, timeoutMs: 60_000 });
    return rowsOf(result, query);
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    return failure(error, query.sql);
  }
}

export async function openStage(dialect: EngineName) {
  const { database, schema, url } = await openWith(dialect, SETUP[dialect], true);
  const { engine, writer } = database;
  return {
    schema,
    url,
    close: () => database.close(),
    run: (query: Text) => plainOutcome(engine, schema, query),

    async execute(statements: readonly string[]) {
      if (dialect === 'trino') for (const statement of statements) await onTrino(url, statement);
      await writer?.transaction(async (transaction) => {
        for (const statement of statements) await transaction.execute(statement);
      });
    },

    /** Gives a way to run queries through the real reader, as the policy's caller. */
    async govern(policy: Policy) {
      const contract = contractFor(policy, schema);
      const caller = callerOf(contract, claimsOf(policy));
      let printed = '';
      const read: Engine['read'] = (sql, options) => {
        printed = sql;
        return engine.read(sql, options);
      };
      const reader = await openReader({ contract, engine: { ...engine, read }, maskKey: MASK_KEY, ...CAPS });
      return async (query: Text) => {
        printed = '';
        const read = await reader.run({ sql: query.sql.replaceAll(SCHEMA, schema), caller });
        return { outcome: outcomeOf(read, query), printed };
      };
    },
  };
}
