import { Fraction } from '../../common/fraction.js';
import { messageOf } from '../../common/setup-error.js';
import type { Contract } from '../../contract/contract.js';
import { createGuard, type Guard } from '../../guard/guard.js';
import type { CheckedQuery } from '../../guard/verdict.js';
import { callerOf } from '../../policy/caller.js';
import {
  applyOperator,
  type DecomposedMetric,
  decompositionOf,
  valuesOf,
} from '../../semantic/attribution/identity.js';
import type { Operator } from '../../semantic/model.js';
import { type Numeric, type Scalar, scalarOf } from '../../tools/scalar.js';
import {
  deviationOf,
  IDENTITY_REL_TOL,
  rounded,
  type Tolerances,
  toleranceOf,
} from '../compare/tolerance.js';
import { runChecked, type Target } from '../target.js';

export interface ReconcileOptions extends Tolerances {
  readonly parentSql: string;
  /** A query for each operand, by name. */
  readonly operandSql: Readonly<Record<string, string>>;
  /** Which of the metric's decompositions, from 0. */
  readonly decomposition?: number | undefined;
}

/** A missing value is NaN, as is what follows from it. What follows from a zero denominator is Infinity. */
export interface Reconciliation {
  readonly metric: string;
  readonly operator: Operator;
  readonly operands: Readonly<Record<string, Numeric>>;
  readonly impliedParent: number;
  readonly actualParent: Numeric;
  readonly absDiff: number;
  readonly relDiff: number;
  readonly reconciles: boolean;
  readonly relTol: number;
  readonly absTol: number;
  readonly reason: string | null;
}

/** An identity holds over all rows, whoever may see them, so only the contract's tables and functions bind. */
export async function reconcilingGuard({ contract, reader }: Target): Promise<Guard> {
  const allowed_tables = contract.semantic.allowed_tables.map((entry) => ({
    ...entry,
    allowed_principals: null,
    allowed_roles: undefined,
    blocked_principals: null,
  }));
  const unruled: Contract = {
    ...contract,
    access: undefined,
    semantic: { ...contract.semantic, allowed_tables, rules: [] },
  };
  return createGuard({ contract: unruled, catalog: await reader.catalog(), dialect: reader.dialect });
}

export async function reconcile(
  target: Target,
  guard: Guard,
  metric: DecomposedMetric,
  options: ReconcileOptions,
): Promise<Reconciliation> {
  const { operator, operands: names } = decompositionOf(metric, options.decomposition ?? 0);
  const tolerance = toleranceOf(IDENTITY_REL_TOL, options);
  const texts = [...valuesOf(names, options.operandSql, 'operandSql'), options.parentSql];
  const queries = [...names, metric.name].map((name, index) => ({
    name,
    query: checked(target, guard, name, texts[index] ?? ''),
  }));
  const measured: { name: string; scalar: Scalar }[] = [];
  for (const { name, query } of queries) measured.push({ name, scalar: await measure(target, name, query) });

  const shown = measured.map(({ scalar }) => (scalar.kind === 'value' ? scalar.value.toJSON() : NaN));
  const actualParent = shown.at(-1) ?? NaN;
  const failed = (figure: number, reason: string): Reconciliation => ({
    metric: metric.name,
    operator,
    operands: Object.fromEntries(names.map((name, index) => [name, shown[index] ?? NaN])),
    impliedParent: figure,
    actualParent,
    absDiff: figure,
    relDiff: figure,
    reconciles: false,
    relTol: tolerance.relTol,
    absTol: tolerance.absTol,
    reason,
  });
  const missing = measured.flatMap(({ name, scalar }) =>
    scalar.kind === 'value' ? [] : `${name}: ${scalar.reason}`,
  );
  const values = measured.flatMap(({ scalar }) => (scalar.kind === 'value' ? Fraction.of(scalar.value) : []));
  const parent = values.pop();
  if (missing.length > 0 || !parent) return failed(NaN, missing.join('; '));
  if (operator === 'ratio' && values[1]?.isZero)
    return failed(Infinity, `The denominator, ${names[1]}, is zero.`);

  const implied = applyOperator(operator, values);
  const { matches, absDiff, relDiff } = deviationOf(implied, parent, tolerance);
  const impliedParent = implied.toNumber();
  const reason = `The ${operator} of ${names.join(', ')} is ${impliedParent}, but the metric is ${actualParent} (relative difference ${rounded(relDiff)}).`;
  return {
    ...failed(impliedParent, reason),
    absDiff,
    relDiff,
    ...(matches && { reconciles: true, reason: null }),
  };
}

function checked(target: Target, guard: Guard, name: string, sql: string): CheckedQuery {
  const verdict = guard.check(sql, callerOf(target.contract));
  if (verdict.allowed) return verdict.query;
  throw new Error(`${name}: ${verdict.violations.map(({ message }) => message).join(' ')}`);
}

async function measure(target: Target, name: string, query: CheckedQuery): Promise<Scalar> {
  const { columns, rows } = await runChecked(target, query, null, 2).catch((error: unknown) => {
    throw new Error(`${name}: ${messageOf(error).split('\n', 1)[0]}`, { cause: error });
  });
  const scalar = scalarOf(columns.length, rows);
  if (scalar.kind === 'not-scalar') throw new Error(`${name}: ${scalar.reason}`);
  return scalar;
}
