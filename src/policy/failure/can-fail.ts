// Whether anything in a query can fail on a row before that row has passed every filter and join.
import type { BoundQuery } from '../../sql/bind/bound-query.js';
import { indexOf, placedCount } from '../../sql/bind/relation.js';
import type { Policy } from '../../sql/dialects/questions/policy.js';
import { forEachChild } from '../../sql/syntax/children.js';
import type { Call, Expr, FromItem, Query, QueryBody, Select } from '../../sql/syntax/tree.js';
import { isSafeConstant, typesCompareSafely } from './comparable.js';
import { COMPARISONS, isSafe, isSafeCondition, type Safety } from './safe-expression.js';

const trustsNothing = (): boolean => false;

export function safetyOf(bound: BoundQuery, forms: Policy, trusts: Safety['trusts'] = trustsNothing): Safety {
  const safety: Safety = {
    bound,
    forms,
    trusts,
    isSafeQuery: (query) => isSafeBody(safety, query),
    // It may stand for an item of the outermost select list, which is then worked out wherever the name is.
    isSafeName: ({ parts: [first, second] }) => {
      if (!first || second) return false;
      const named = bound.result.outputs.filter(({ key }) => key === first.key || key === null);
      return named.every(({ expressions }) => expressions.every((each) => isNameFree(safety, each)));
    },
  };
  return safety;
}

/** Safe without a look at further aliases, which could go round in a circle. */
const isNameFree = (safety: Safety, expr: Expr): boolean =>
  isLateAggregate(safety, expr) ||
  isSafe({ ...safety, isSafeName: trustsNothing, isSafeQuery: trustsNothing }, expr);

/** The outermost select list, and its aggregates' arguments, see only the rows that are left, and may fail. */
export function canFailEarly(safety: Safety): boolean {
  const { bound, forms } = safety;
  const { query } = bound;
  if (bound.outputs.some(({ arms, type }) => arms.length > 0 && !type && !forms.comparisonsNeverFail))
    return true;
  for (const { conditions } of bound.blocks)
    for (const { equated } of conditions)
      if (equated.some(([a, b]) => !typesCompareSafely(a.type, b.type, forms))) return true;
  const { body } = query;
  if (body.kind !== 'select' || body.distinct || body.groupBy?.modifier === 'ALL')
    return !isSafeBody(safety, query);
  return !(
    isSafeFrame(safety, query) &&
    isSafeRowSource(safety, body) &&
    body.items.every(({ expr }) => isLate(safety, expr)) &&
    isSafeHaving(safety, body.having) &&
    (body.groupBy?.items ?? []).every((expr) => isSafeKey(safety, expr)) &&
    query.orderBy.every(({ expr }) => isSafeKey(safety, expr))
  );
}

function isSafeBody(safety: Safety, body: QueryBody): boolean {
  const areSafe = (expressions: readonly Expr[]): boolean =>
    expressions.every((expr) => isSafe(safety, expr));
  switch (body.kind) {
    case 'query':
      return (
        isSafeFrame(safety, body) &&
        isSafeBody(safety, body.body) &&
        areSafe(body.orderBy.map(({ expr }) => expr))
      );
    case 'set-operation':
      return !body.byName && body.operands.every((arm) => isSafeBody(safety, arm));
    case 'values':
      return false;
    case 'select':
      return (
        isSafeRowSource(safety, body) &&
        isSafeCondition(safety, body.having) &&
        areSafe([...body.items.map(({ expr }) => expr), ...body.distinctOn, ...(body.groupBy?.items ?? [])])
      );
  }
}

/** A query's CTEs and its limit. */
function isSafeFrame(safety: Safety, { ctes, recursive, limit }: Query): boolean {
  const isCount = (expr: Expr): boolean => expr.kind === 'literal' && /^\d{1,9}$/.test(expr.value);
  return (
    !recursive &&
    ctes.every(({ query }) => isSafeBody(safety, query)) &&
    (!limit || (limit.operands.every(isCount) && !limit.words.join().includes('%')))
  );
}

function isSafeRowSource(safety: Safety, { from, where, sample, qualify, windows }: Select): boolean {
  if (sample || qualify || windows.length > 0) return false;
  return (!from || isSafeFrom(safety, from)) && isSafeCondition(safety, where);
}

function isSafeFrom(safety: Safety, item: FromItem): boolean {
  if (item.kind === 'table') return !item.sample;
  if (item.kind === 'derived') return !item.sample && isSafeBody(safety, item.query);
  if (item.kind !== 'join' || item.asof || item.type === 'positional') return false;
  return isSafeFrom(safety, item.left) && isSafeFrom(safety, item.right) && isSafeCondition(safety, item.on);
}

/** Nothing in it can be moved below a join: it has no subquery, and nothing that an engine may sort by. */
function isLate(safety: Safety, expr: Expr): boolean {
  if (expr.kind === 'subquery') return isSafe(safety, expr);
  const sorts = expr.kind === 'call' && (expr.over !== null || expr.distinct || expr.orderBy.length > 0);
  let late = true;
  forEachChild(expr, (child) => {
    late &&= sorts ? isNameFree(safety, child) : isLate(safety, child);
  });
  return late;
}

function isLateAggregate(safety: Safety, expr: Expr): expr is Call {
  const aggregates = safety.bound.result.block?.aggregates;
  return aggregates?.some(({ call }) => call === expr) === true && isLate(safety, expr);
}

/** Engines move a condition on grouped columns alone into WHERE. */
function isSafeHaving(safety: Safety, expr: Expr | null): boolean {
  if (expr?.kind === 'logical') return expr.operands.every((each) => isSafeHaving(safety, each));
  const comparesTotal =
    expr?.kind === 'binary' &&
    COMPARISONS.has(expr.operator) &&
    isLateAggregate(safety, expr.left) &&
    (isSafeConstant(expr.right) || isLateAggregate(safety, expr.right));
  return comparesTotal || isSafeCondition(safety, expr);
}

/** An engine may sort or group by a key before its last join. */
function isSafeKey(safety: Safety, expr: Expr): boolean {
  const { result } = safety.bound;
  if (expr.kind === 'column') {
    const shown = expr.parts.length === 1 ? indexOf(result).get(expr.parts[0]?.key ?? '') : undefined;
    return (!shown || safety.isSafeName(expr)) && isSafe(safety, expr);
  }
  if (expr.kind !== 'literal') return !isSafeConstant(expr) && isNameFree(safety, expr);
  const position = /^\d+$/.test(expr.value) ? Number(expr.value) - 1 : Number.NaN;
  const shown = position < placedCount(result) ? result.outputs[position] : undefined;
  return shown?.expressions.every((each) => isNameFree(safety, each)) === true;
}
