// Requests compiled and run as the gateway does: through the guard, the policy and a real engine.
import { parseContract } from '../../../src/contract/load.js';
import { loadSemanticModel } from '../../../src/contract/semantic-model.js';
import type { Database } from '../../../src/engines/engine.js';
import { openDatabase } from '../../../src/engines/open-database.js';
import { MetricCompiler, MetricRefusal, type MetricRequest } from '../../../src/metrics/index.js';
import { callerOf } from '../../../src/policy/caller.js';
import { openReader } from '../../../src/reads/open-reader.js';
import { bindingWarnings } from '../../../src/semantic/binding/binding-warnings.js';
import { onMysql, onPostgres } from '../../support/databases.js';
import type { Need } from '../../support/needs.js';
import { freshMysql, freshPostgres, freshTrino, mysqlServer, postgresServer } from '../../support/servers.js';

export type EngineName = 'duckdb' | 'postgres' | 'sqlite' | 'mysql' | 'trino';

export const ENGINES: [EngineName, Need[]][] = [
  ['duckdb', []],
  ['postgres', [postgresServer]],
  ['sqlite', []],
  ['mysql', [mysqlServer]],
];

/** A new database that `setupSql` has filled, and the schema that its tables are in by default. */
export async function databaseWith(engine: EngineName, setupSql: string) {
  if (engine === 'duckdb' || engine === 'sqlite')
    return { ...(await openDatabase({ url: `${engine}::memory:`, setupSql })), schema: 'main' };
  if (engine === 'trino') {
    const { url, schema } = await freshTrino(...setupSql.split(/;\s*$/m).filter((each) => each.trim()));
    return { ...(await openDatabase({ url })), schema };
  }
  const url = await (engine === 'mysql' ? freshMysql : freshPostgres)();
  await (engine === 'mysql' ? onMysql : onPostgres)(url, setupSql);
  const schema = engine === 'mysql' ? new URL(url).pathname.slice(1) : 'public';
  return { ...(await openDatabase({ url })), schema };
}

type Who = Parameters<typeof callerOf>[1];

export async function asking({ engine }: Pick<Database, 'engine'>, written: object) {
  const contract = parseContract({ name: 'metrics', ...written });
  const { model } = await loadSemanticModel(contract, engine.dialect);
  const reader = await openReader({
    contract,
    engine,
    maxRows: 5000,
    maskKey: 'k'.repeat(32),
    relationships: model.relationships,
  });
  const compiler = new MetricCompiler({ model, contract });
  const catalog = await reader.catalog();
  const standpoint = (who: Who) => ({ catalog, access: reader.cachedAccess(callerOf(contract, who)) });
  const compile = (request: MetricRequest, who: Who = {}) => compiler.compile(request, standpoint(who));
  const run = (request: MetricRequest, who: Who = {}) =>
    reader.run({ sql: compile(request, who).query, caller: callerOf(contract, who) });
  return {
    warnings: () => bindingWarnings(model, catalog),
    compile,
    run,
    async rows(request: MetricRequest, who: Who = {}) {
      const outcome = await run(request, who);
      if (outcome.kind !== 'rows') throw new Error(`No rows: ${JSON.stringify(outcome)}`);
      return outcome.result.rows.map((row) =>
        row.map((value, at) => plain(value, outcome.result.columns[at]?.numeric)),
      );
    },
    refusal(request: MetricRequest, who: Who = {}) {
      try {
        compile(request, who);
      } catch (error) {
        if (error instanceof MetricRefusal)
          return { code: error.code, message: error.message, choices: error.choices };
        throw error;
      }
      throw new Error('The request was not refused.');
    },
    dimensions: (metrics: string[], who: Who = {}, search?: string) =>
      compiler.dimensions({ metrics, search }, standpoint(who)),
  };
}

export type Asking = Awaited<ReturnType<typeof asking>>;

/** The same on every engine: numbers to 12 digits, truth as 1 or 0, and times without trailing zeros. */
export function plain(value: unknown, numeric = typeof value === 'number') {
  if (value === null) return null;
  if (numeric || typeof value === 'boolean') return Number(Number(value).toPrecision(12));
  return /^\d{4}-\d\d-\d\dT.*\./.test(String(value)) ? String(value).replace(/\.?0*$/, '') : String(value);
}

export const sorted = <Row extends readonly unknown[]>(rows: readonly Row[]) =>
  rows.toSorted((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
