// Expressions that no row can make fail. Whatever is not known to be safe is not.
import type { BoundQuery } from '../../sql/bind/bound-query.js';
import type { ColumnType } from '../../sql/catalog.js';
import type { Policy } from '../../sql/dialects/questions/policy.js';
import type { Binary, Call, ColumnRef, Expr, Query, Subquery } from '../../sql/syntax/tree.js';
import { wordSet } from '../../sql/word-set.js';
import { constantComparesSafely, isSafeConstant, typesCompareSafely } from './comparable.js';

export interface Safety {
  readonly bound: BoundQuery;
  readonly forms: Policy;
  /** Values that the contract's owner answers for. */
  trusts(expr: Expr): boolean;
  /** For a name that is no sure column: an alias, or a whole row. */
  isSafeName(ref: ColumnRef): boolean;
  isSafeQuery(query: Query): boolean;
}

export const COMPARISONS = wordSet('= <> < <= > >=');
const NULL_SAFE_COMPARISONS = new Set(['IS', 'IS NOT', 'IS DISTINCT FROM', 'IS NOT DISTINCT FROM', '<=>']);
const TEXT_FUNCTIONS = wordSet('lower upper');
const MOST_PATTERN_CHARACTERS = 200;

const BOOLEAN: ColumnType = { family: 'boolean', name: 'boolean' };
const INTEGER: ColumnType = { family: 'integer', name: 'bigint' };
/** Safe to work out, and of a type that is not known. */
const SOME_VALUE: ColumnType = { family: 'other', name: '' };

export const isSafe = (safety: Safety, expr: Expr): boolean => safeType(safety, expr) !== null;

/** An engine turns any other value into a truth value, which can fail. */
export function isSafeCondition(safety: Safety, expr: Expr | null): boolean {
  if (expr === null || safety.trusts(expr)) return true;
  const type = safeType(safety, expr);
  return type?.family === 'boolean' || (type !== null && safety.forms.comparisonsNeverFail);
}

/** Null if it can fail. */
function safeType(safety: Safety, expr: Expr): ColumnType | null {
  const truth = (safe: boolean): ColumnType | null => (safe ? BOOLEAN : null);
  if (expr.kind === 'literal') return expr.type === 'boolean' ? BOOLEAN : SOME_VALUE;
  if (safety.trusts(expr) || isSafeConstant(expr)) return SOME_VALUE;
  switch (expr.kind) {
    case 'column': {
      const slots = safety.bound.references.get(expr);
      if (slots) return (slots.length === 1 && slots[0]?.type) || SOME_VALUE;
      return safety.isSafeName(expr) ? SOME_VALUE : null;
    }
    case 'star':
      return expr.replace.length === 0 ? SOME_VALUE : null;
    case 'logical':
      return truth(expr.operands.every((each) => isSafeCondition(safety, each)));
    case 'unary':
      if (/^IS (NOT )?NULL$/.test(expr.operator)) return truth(isSafe(safety, expr.operand));
      return truth(
        /^(NOT|IS (NOT )?(TRUE|FALSE))$/.test(expr.operator) && isSafeCondition(safety, expr.operand),
      );
    case 'binary':
      return truth(isSafeBinary(safety, expr));
    case 'in':
      return truth(comparesSafely(safety, expr.operand, expr.list));
    case 'between':
      return truth(comparesSafely(safety, expr.operand, [expr.low, expr.high]));
    case 'subquery':
      return truth(isSafeSubquery(safety, expr));
    case 'call':
      return safeCallType(safety, expr);
    default:
      return null;
  }
}

function isSafeBinary(safety: Safety, { operator, left, right }: Binary): boolean {
  if (COMPARISONS.has(operator) || NULL_SAFE_COMPARISONS.has(operator))
    return isSafeConstant(left) || safety.trusts(left)
      ? comparesSafely(safety, right, [left])
      : comparesSafely(safety, left, [right]);
  if (!/^(NOT )?I?LIKE$/.test(operator) || right.kind !== 'literal' || right.type !== 'string') return false;
  // PostgreSQL fails on a pattern's last backslash only once a row has matched all before it.
  if (right.value.length > MOST_PATTERN_CHARACTERS || right.value.includes('\\')) return false;
  const type = safeType(safety, left);
  return type?.family === 'text' && !type.comparesLoosely;
}

function comparesSafely(safety: Safety, operand: Expr, others: readonly Expr[]): boolean {
  const { forms } = safety;
  const type = safeType(safety, operand);
  if (type === null) return false;
  return others.every((other) => {
    if (safety.trusts(other)) return true;
    if (isSafeConstant(other)) return safety.trusts(operand) || constantComparesSafely(other, type, forms);
    const otherType = safeType(safety, other);
    return otherType !== null && typesCompareSafely(type, otherType, forms);
  });
}

/** A scalar subquery fails where it finds two rows. */
function isSafeSubquery(safety: Safety, subquery: Subquery): boolean {
  const { form, operand, query } = subquery;
  if (form === 'exists') return safety.isSafeQuery(query);
  if (!operand || (form !== 'in' && form !== 'not in') || !safety.isSafeQuery(query)) return false;
  const type = safeType(safety, operand);
  const listed = safety.bound.subqueries.get(subquery)?.relation.outputs[0]?.type ?? null;
  return type !== null && (safety.trusts(operand) || typesCompareSafely(type, listed, safety.forms));
}

function safeCallType(safety: Safety, call: Call): ColumnType | null {
  const { name, args, filter, over, orderBy, qualifier, star } = call;
  if (over || filter || args.length > 1 || orderBy.length + qualifier.length > 0) return null;
  if (safety.bound.foreignCalls.includes(call)) return null;
  const type = args[0] ? safeType(safety, args[0]) : null;
  const isPlain = type !== null && type.family !== 'other' && type.family !== 'json';
  if (name.key === 'count') return star || (call.distinct ? isPlain : type) ? INTEGER : null;
  if (name.key === 'min' || name.key === 'max') return isPlain ? type : null;
  return TEXT_FUNCTIONS.has(name.key) && type?.family === 'text' ? type : null;
}
