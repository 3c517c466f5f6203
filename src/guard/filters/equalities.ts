// The many spellings of "this equals one of those", in one form.

import type { BoundQuery, Output } from '../../sql/bind/bound-query.js';
import { placedCount } from '../../sql/bind/relation.js';
import { dialectSpec } from '../../sql/dialects/index.js';
import { literal } from '../../sql/syntax/build.js';
import type { Expr, Subquery } from '../../sql/syntax/tree.js';

export interface Equality {
  readonly subject: Expr;
  /** A subquery's column stands for all its values. */
  readonly options: readonly Expr[] | Output;
  /** Null equals null here, so only an option that is never null says anything. */
  readonly nullSafe: boolean;
  /** Only the subquery's rows that equal the subject matter. */
  readonly semiJoin: boolean;
}

const LIST_CONTAINS = /^(list|array)_(contains|has)$/;
const NULL_SAFE = ['IS NOT DISTINCT FROM', '<=>', 'IS'];
const NULL_SAFE_NEGATED = ['IS DISTINCT FROM', 'IS NOT'];

/** What is true of single values wherever `expr` is true or, if `holds` is false, wherever it is false. */
export function equalitiesOf(bound: BoundQuery, expr: Expr, holds: boolean): Equality[] {
  switch (expr.kind) {
    case 'binary': {
      const nullSafe = (holds ? NULL_SAFE : NULL_SAFE_NEGATED).includes(expr.operator);
      if (!nullSafe && expr.operator !== (holds ? '=' : '<>')) return [];
      return [
        ...among(bound, expr.left, [expr.right], nullSafe),
        ...among(bound, expr.right, [expr.left], nullSafe),
      ];
    }
    case 'in':
      return expr.negated === holds ? [] : among(bound, expr.operand, expr.list, false);
    case 'quantified': {
      const array =
        expr.array.kind === 'cast' && isTextArray(expr.array.type.sql) ? expr.array.operand : expr.array;
      const isAny = holds && expr.quantifier === 'ANY' && expr.operator === '=';
      const members = isAny ? membersOf(array) : null;
      return members ? among(bound, expr.operand, members, false) : [];
    }
    case 'construct': {
      const [subject, list] = expr.operands;
      const isIn = holds && expr.form === 'operator' && expr.words[1]?.trim() === 'IN';
      return isIn && subject && list?.kind === 'construct' && list.form === 'array'
        ? among(bound, subject, list.operands, true)
        : [];
    }
    case 'call': {
      const [list, subject] = expr.args;
      const isIn =
        holds && dialectSpec(bound.dialect).comparisons.listContainsIsIn && LIST_CONTAINS.test(expr.name.key);
      const builtin = expr.qualifier.length === 0 && bound.foreignCalls.length === 0;
      return isIn && builtin && subject && list?.kind === 'construct' && list.form === 'array'
        ? among(bound, subject, list.operands, true)
        : [];
    }
    case 'subquery': {
      const isIn = holds
        ? expr.form === 'in' || (expr.form === 'any' && expr.operator === '=')
        : expr.form === 'not in';
      return isIn && expr.operand ? inSubquery(bound, expr.operand, expr, true) : [];
    }
    default:
      return [];
  }
}

/** `ARRAY['a', 'b']`, or PostgreSQL's `'{a,b}'` where no member needs an escape. */
function membersOf(array: Expr): readonly Expr[] | null {
  if (array.kind === 'construct' && array.form === 'array') return array.operands;
  if (array.kind !== 'literal' || !/^\{[\w," -]+\}$/.test(array.value)) return null;
  const members = array.value
    .slice(1, -1)
    .split(',')
    .map((member) => member.trim().replace(/^"([^"]*)"$/, '$1'));
  if (members.some((member) => member.includes('"'))) return null;
  return members.map((member) => literal('string', member, array.start));
}

const isTextArray = (type: string): boolean => /^(text|varchar)\[\]$/i.test(type);

const rowOf = (expr: Expr): readonly Expr[] | null =>
  expr.kind === 'construct' && expr.form === 'row' ? expr.operands : null;

/** A star in a row would shift its later members. */
const isSingle = (expr: Expr): boolean =>
  expr.kind !== 'star' && expr.kind !== 'columns' && !(expr.kind === 'field' && expr.name === null);

function among(bound: BoundQuery, subject: Expr, options: readonly Expr[], nullSafe: boolean): Equality[] {
  const [only] = options;
  if (options.length === 1 && only?.kind === 'subquery' && only.form === 'scalar')
    return nullSafe ? [] : inSubquery(bound, subject, only, false);
  const members = rowOf(subject);
  if (!members) return [{ subject, options, nullSafe, semiJoin: false }];
  const rows = options.map(rowOf);
  if (![members, ...rows].every((row) => row?.length === members.length && row.every(isSingle))) return [];
  return members.map((member, position) => ({
    subject: member,
    options: rows.flatMap((row) => row?.[position] ?? []),
    nullSafe: nullSafe || dialectSpec(bound.dialect).comparisons.rowsMatchNulls,
    semiJoin: false,
  }));
}

function inSubquery(bound: BoundQuery, subject: Expr, subquery: Subquery, semiJoin: boolean): Equality[] {
  const relation = bound.subqueries.get(subquery)?.relation;
  const members = rowOf(subject) ?? [subject];
  if (!relation || placedCount(relation) !== members.length || !members.every(isSingle)) return [];
  return relation.outputs.slice(0, members.length).map((output, position) => ({
    subject: members[position] as Expr,
    options: output,
    nullSafe: false,
    semiJoin,
  }));
}
