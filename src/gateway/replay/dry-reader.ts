import { createGuard } from '../../guard/guard.js';
import { hasPlanLimits } from '../../reads/plan-limits.js';
import type { ReadOutcome, ReadRequest } from '../../reads/read-outcome.js';
import type { Reader } from '../../reads/reader.js';
import type { Reading } from '../open-reading.js';

const NO_ROWS = { columns: [], rows: [], cutBy: null };

/**
 * A reader that judges each query, runs none, and gives no rows. The database hears of a query only where the
 * contract limits plans, and is then asked to plan it.
 */
export async function dryReader({ contract, model, reader }: Reading, lenient = false): Promise<Reader> {
  const { dialect } = reader;
  const catalog = await reader.catalog();
  const guard = createGuard({ contract, catalog, dialect, lenient, relationships: model.relationships });

  async function run(request: ReadRequest): Promise<ReadOutcome> {
    const verdict = guard.check(request.sql, request.caller);
    const { violations } =
      verdict.allowed && hasPlanLimits(contract) ? await reader.inspect(request) : verdict;
    const findings = { violations, warnings: [], logMessages: [] };
    return verdict.allowed && violations.length === 0
      ? { ...findings, kind: 'rows', query: verdict.query, result: NO_ROWS, plan: null }
      : { ...findings, kind: 'blocked', stage: 'guard' };
  }
  return {
    dialect,
    warnings: reader.warnings,
    catalog: async () => catalog,
    access: async (caller) => guard.access(caller),
    cachedAccess: (caller) => guard.access(caller),
    inspect: (request) => reader.inspect(request),
    run,
  };
}
