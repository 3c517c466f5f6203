import { messageOf } from '../../common/setup-error.js';
import type { ReadResult } from '../../engines/engine.js';
import type { Guard } from '../../guard/guard.js';
import type { CheckedQuery } from '../../guard/verdict.js';
import { type Caller, type CallerClaims, callerOf } from '../../policy/caller.js';
import { Database } from '../../semantic/binding/database.js';
import type { Metric, Sensitivity } from '../../semantic/model.js';
import { reconcilingGuard } from '../metrics/reconcile.js';
import { runChecked, type Target } from '../target.js';
import { fingerprintOf, isBlank } from './fingerprint.js';
import { shadowTableFaults } from './shadow-tables.js';
import { shadowedSql } from './shadowed-sql.js';

export type SensitiveMetric = Pick<Metric, 'name' | 'sensitivity'>;

/** The other keys say who runs the query. */
export interface SensitivityOptions extends CallerClaims {
  /** The names of the entries to check. All by default. */
  readonly properties?: readonly string[] | undefined;
  /** How often the query runs unchanged, to show that it is stable. 2 by default. */
  readonly repeats?: number | undefined;
}

export interface SensitivityResult {
  readonly metric: string;
  readonly name: string;
  readonly expect: Sensitivity['expect'];
  readonly status: 'pass' | 'violation' | 'not_applicable' | 'unchecked';
  /** Null unless the two results were compared. */
  readonly moved: boolean | null;
  /** Null for a pass. */
  readonly reason: string | null;
  /** In `checkMetricSensitivity`: the example whose query it was, or null for the metric's own. */
  readonly example?: string | null;
}

export interface SensitivityReport {
  /** Nothing is a `violation` or `unchecked`, and each metric that has results has a `pass`. */
  readonly ok: boolean;
  readonly results: readonly SensitivityResult[];
}

export const DEFAULT_REPEATS = 2;
const MAX_ROWS = 100_000;

export function sensitivityReport(results: readonly SensitivityResult[]): SensitivityReport {
  const passing = new Set(results.filter(({ status }) => status === 'pass').map(({ metric }) => metric));
  const ok = results.every(
    ({ status, metric }) => status === 'pass' || (status === 'not_applicable' && passing.has(metric)),
  );
  return { ok, results };
}

export const allUnchecked = (
  { name: metric, sensitivity }: SensitiveMetric,
  reason: string,
): SensitivityResult[] =>
  sensitivity.map(({ name, expect }) => ({ metric, name, expect, status: 'unchecked', moved: null, reason }));

export async function checkSensitivity(
  target: Target,
  metric: SensitiveMetric,
  sql: string,
  options: SensitivityOptions,
): Promise<SensitivityReport> {
  const { properties, repeats = DEFAULT_REPEATS } = options;
  const unknown = properties?.find((name) => !metric.sensitivity.some((each) => each.name === name));
  if (unknown !== undefined)
    throw new RangeError(`The metric ${metric.name} has no sensitivity entry named ${unknown}.`);
  if (!Number.isInteger(repeats) || repeats < 1)
    throw new RangeError('repeats must be a whole number, 1 or more.');
  const chosen = {
    name: metric.name,
    sensitivity: metric.sensitivity.filter(({ name }) => properties?.includes(name) ?? true),
  };
  const caller = callerOf(target.contract, options);
  const { query, violations, engineError } = await target.reader.inspect({ sql, caller });
  if (query)
    return sensitivityReport(
      await probe(target, await reconcilingGuard(target), chosen, { query, caller, repeats }),
    );
  const reason = engineError ?? violations.map(({ message }) => message).join(' ');
  const isUnread = violations.some(({ code }) => code === 'parse-error' || code === 'unsupported-syntax');
  if (engineError === null && !isUnread) throw new Error(`The contract blocks the query: ${reason}`);
  return sensitivityReport(allUnchecked(chosen, reason));
}

interface Run {
  readonly query: CheckedQuery;
  readonly caller: Caller;
  readonly repeats: number;
}

/** `guard` prints the shadows. Throws if one reads a table that the caller cannot. */
export async function probe(
  target: Target,
  guard: Guard,
  metric: SensitiveMetric,
  { query, caller, repeats }: Run,
): Promise<SensitivityResult[]> {
  const { reader } = target;
  const access = await reader.access(caller);
  const [closed] = shadowTableFaults(metric, access, reader.dialect);
  if (closed) throw new Error(closed);
  const database = new Database(await reader.catalog());
  const read = async (sql: string): Promise<ReadResult> => {
    const result = await runChecked(target, { ...query, sql }, caller.principal, MAX_ROWS);
    if (result.cutBy) throw new Error('The result is too large to compare.');
    return result;
  };
  const readBase = async (): Promise<ReadResult> => {
    const first = await read(query.sql);
    for (let run = 1; run < repeats; run++)
      if (fingerprintOf(await read(query.sql)) !== fingerprintOf(first))
        throw new Error('The query gives different results from one run to the next.');
    return first;
  };
  let base: Promise<ReadResult> | undefined;

  async function judge({
    shadow,
    expect,
  }: Sensitivity): Promise<Pick<SensitivityResult, 'status' | 'moved' | 'reason'>> {
    const table = database.table(shadow.table);
    if (!table) throw new Error(`The database has no table ${shadow.table}.`);
    const verdict = guard.check(shadow.sql, callerOf(target.contract));
    if (!verdict.allowed) throw new Error(`Its shadow is refused: ${verdict.violations[0]?.message}`);
    const sql = shadowedSql(query.sql, table, verdict.query.sql, reader.dialect);
    if (sql === null)
      return { status: 'not_applicable', moved: null, reason: `The query does not read ${shadow.table}.` };
    base ??= readBase();
    const before = await base;
    const after = await read(sql);
    if (isBlank(before) && (expect === 'changes' || isBlank(after)))
      throw new Error('The query gives no values, so the test would show nothing.');
    const moved = fingerprintOf(before) !== fingerprintOf(after);
    if (moved === (expect === 'changes')) return { status: 'pass', moved, reason: null };
    return {
      status: 'violation',
      moved,
      reason: moved
        ? 'The result changed, and should not have.'
        : 'The result should have changed, and did not.',
    };
  }

  const results: SensitivityResult[] = [];
  for (const property of metric.sensitivity) {
    const judged = await judge(property).catch((error: unknown) => ({
      status: 'unchecked' as const,
      moved: null,
      reason: messageOf(error),
    }));
    results.push({ metric: metric.name, name: property.name, expect: property.expect, ...judged });
  }
  return results;
}
