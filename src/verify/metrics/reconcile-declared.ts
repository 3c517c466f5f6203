import { uniqueBy } from '../../common/collections.js';
import { messageOf } from '../../common/setup-error.js';
import type { Metric } from '../../semantic/model.js';
import { mapConcurrently, type RunOptions, type Target } from '../target.js';
import { type ReconcileOptions, type Reconciliation, reconcile, reconcilingGuard } from './reconcile.js';

export interface ReconciliationResult {
  readonly metric: string;
  /** Which of the metric's decompositions, from 0. */
  readonly decomposition: number;
  readonly status: 'reconciles' | 'mismatch' | 'error';
  readonly reason: string | null;
  /** Null for an error. */
  readonly figures: Reconciliation | null;
}

export interface ReconciliationReport {
  /** None fails. It is true where no metric asks to be reconciled. */
  readonly ok: boolean;
  readonly results: readonly ReconciliationResult[];
}

/** Checks each decomposition of each metric that has `reconcile`. */
export async function reconcileDeclared(target: Target, options: RunOptions): Promise<ReconciliationReport> {
  const metrics = new Map(
    uniqueBy(target.model.metrics, ({ name }) => name).map((each) => [each.name, each]),
  );
  const identities = [...metrics.values()].flatMap((metric) =>
    metric.reconcile ? metric.decompositions.map((_, decomposition) => ({ metric, decomposition })) : [],
  );
  if (identities.length === 0) return { ok: true, results: [] };
  const guard = reconcilingGuard(target);
  const results = await mapConcurrently(
    identities,
    { ...target, ...options },
    async ({ metric, decomposition }): Promise<ReconciliationResult> => {
      const subject = { metric: metric.name, decomposition };
      try {
        const figures = await reconcile(
          target,
          await guard,
          metric,
          declared(metric, decomposition, metrics),
        );
        return {
          ...subject,
          status: figures.reconciles ? 'reconciles' : 'mismatch',
          reason: figures.reason,
          figures,
        };
      } catch (error) {
        return { ...subject, status: 'error', reason: messageOf(error), figures: null };
      }
    },
  );
  return { ok: results.every(({ status }) => status === 'reconciles'), results };
}

function declared(
  metric: Metric,
  decomposition: number,
  metrics: ReadonlyMap<string, Metric>,
): ReconcileOptions {
  const given = new Map(Object.entries(metric.reconcile?.operands ?? {}));
  const stray = [...given.keys()].find(
    (name) => !metric.decompositions.some(({ operands }) => operands.includes(name)),
  );
  if (stray !== undefined) throw new Error(`reconcile.operands names ${stray}, which is not an operand.`);
  const sqlOf = (name: string): string => {
    const sql = given.get(name) ?? metrics.get(name)?.reconcile?.sql;
    if (!sql) throw new Error(`There is no query for ${name}. Give that metric a reconcile.sql.`);
    return sql;
  };
  const operands = metric.decompositions[decomposition]?.operands ?? [];
  return {
    decomposition,
    parentSql: sqlOf(metric.name),
    operandSql: Object.fromEntries(operands.map((name) => [name, sqlOf(name)])),
    relTol: metric.reconcile?.rel_tol,
    absTol: metric.reconcile?.abs_tol,
  };
}
