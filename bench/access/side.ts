// The shop under one contract, read in either of two ways.
import { parseContract } from '../../dist/contract/load.js';
import { openDatabase } from '../../dist/engines/open-database.js';
import { callerOf } from '../../dist/policy/caller.js';
import { openReader } from '../../dist/reads/open-reader.js';
import type { SqlFor } from './queries.js';
import { TENANTS, tenantOfLine } from './shop.js';

/** Reads as the tenant that owns `line`, and returns the rows. */
export type Read = (line: number) => Promise<readonly unknown[]>;

const LIMITS = { maxRows: 1000, maxBytes: 2 ** 20, timeoutMs: 30_000 };

export async function openSide(url: string, contractFor: (schema: string) => object) {
  const { engine, close } = await openDatabase({ url });
  const [schema = ''] = (await engine.catalog()).searchPath;
  const contract = parseContract(contractFor(schema));
  const reader = await openReader({ contract, engine });
  const callers = Array.from({ length: TENANTS }, (_, tenant) =>
    callerOf(contract, { principal: String(tenant), attributes: contract.callers && { tenant_id: tenant } }),
  );

  async function run(sqlFor: SqlFor, line: number) {
    const tenant = tenantOfLine(line);
    const outcome = await reader.run({
      sql: sqlFor(line, tenant),
      caller: callers[tenant] as (typeof callers)[0],
    });
    if (outcome.kind !== 'rows') throw new Error(`a read gave no rows: ${JSON.stringify(outcome)}`);
    return outcome;
  }

  return {
    /** The whole read: the guard, the engine, and the check of the schema that any rule brings. */
    governed:
      (sqlFor: SqlFor): Read =>
      async (line) =>
        (await run(sqlFor, line)).result.rows,
    /** Only the SQL that the guard printed, the first time that it saw the case. */
    onEngine(sqlFor: SqlFor): Read {
      const printed = new Map<number, string>();
      return async (line) => {
        const sql = printed.get(line) ?? (await run(sqlFor, line)).query.sql;
        printed.set(line, sql);
        return (await engine.read(sql, { ...LIMITS, principal: String(tenantOfLine(line)) })).rows;
      };
    },
    close,
  };
}
