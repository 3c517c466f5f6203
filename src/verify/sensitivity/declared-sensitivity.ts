import { uniqueBy } from '../../common/collections.js';
import { messageOf } from '../../common/setup-error.js';
import type { CheckedQuery } from '../../guard/verdict.js';
import { type Caller, callerOf } from '../../policy/caller.js';
import type { Metric } from '../../semantic/model.js';
import { exampleCaller } from '../corpus/example-caller.js';
import { reconcilingGuard } from '../metrics/reconcile.js';
import type { Inspector } from '../passes/judge-example.js';
import type { ClearedExample } from '../passes/validate.js';
import { mapConcurrently, type RunOptions, type Target } from '../target.js';
import {
  allUnchecked,
  DEFAULT_REPEATS,
  probe,
  type SensitivityReport,
  sensitivityReport,
} from './check-sensitivity.js';

/** Checks each metric's entries on each valid example that names it, as that example's caller, or else on its total. */
export async function checkDeclaredSensitivity(
  target: Target,
  inspector: Inspector,
  cleared: readonly ClearedExample[],
  options: RunOptions,
): Promise<SensitivityReport> {
  const runs = uniqueBy(target.model.metrics, ({ name }) => name)
    .filter(({ sensitivity }) => sensitivity.length > 0)
    .flatMap((metric): { metric: Metric; row: ClearedExample | null }[] => {
      const rows = cleared.filter(({ metrics, example }) =>
        [...metrics, ...example.expects_metrics].includes(metric.name),
      );
      return rows.length > 0 ? rows.map((row) => ({ metric, row })) : [{ metric, row: null }];
    });
  if (runs.length === 0) return sensitivityReport([]);
  const guard = await reconcilingGuard(target);
  const results = await mapConcurrently(runs, { ...target, ...options }, async ({ metric, row }) => {
    const check = async (): ReturnType<typeof probe> => {
      const caller = callerOf(target.contract, row ? exampleCaller(row.example) : {});
      const query = row?.query ?? (await totalOf(metric, caller, inspector));
      return probe(target, guard, metric, { query, caller, repeats: DEFAULT_REPEATS });
    };
    const found = await check().catch((error: unknown) => allUnchecked(metric, messageOf(error)));
    return found.map((result) => ({ ...result, example: row?.label ?? null }));
  });
  return sensitivityReport(results.flat());
}

/** The compiled total or, for a metric that has none, its `reconcile.sql`. */
async function totalOf(
  { name, reconcile }: Metric,
  caller: Caller,
  { compile, inspect }: Inspector,
): Promise<CheckedQuery> {
  const lacking = (cause: string): Error =>
    new Error(`No valid example names ${name}, and its total cannot be read anonymously. ${cause}`);
  const sql = await compile({ metrics: [name] }, caller).catch((error: unknown) => {
    if (reconcile?.sql) return reconcile.sql;
    throw lacking(messageOf(error));
  });
  const { query, violations, engineError } = await inspect({ sql, caller });
  if (!query) throw lacking(engineError ?? violations[0]?.message ?? '');
  return query;
}
