import { builtinFunction, clockRead } from '../functions/builtins.js';
import { column, NONE } from '../syntax/build.js';
import { forEachChild } from '../syntax/children.js';
import { SqlSyntaxError } from '../syntax/syntax-error.js';
import type { Call, Expr, Subquery } from '../syntax/tree.js';
import { bindQuery } from './bind-query.js';
import { readColumnsExpression, readStar } from './bind-star.js';
import { type Binder, type Scope, spend } from './binder.js';
import type { Aggregate } from './bound-query.js';
import { callsFunction, readIfColumn, resolveColumn } from './resolve-column.js';
import { computeOnOutput } from './source.js';

export function bindExpression(binder: Binder, scope: Scope, expr: Expr): void {
  switch (expr.kind) {
    case 'literal':
      return;
    case 'column':
      resolveColumn(binder, scope, expr, 1);
      return;
    case 'binary':
      if (expr.operator.endsWith('MATCH'))
        binder.bound.textSearches.push({ start: expr.start, searched: [expr.left] });
      bindExpression(binder, scope, expr.left);
      bindExpression(binder, scope, expr.right);
      return;
    case 'call':
    case 'subquery': {
      const { aliasesFirst } = scope;
      scope.aliasesFirst = false;
      if (expr.kind === 'call') bindCall(binder, scope, expr);
      else bindSubquery(binder, scope, expr);
      scope.aliasesFirst = aliasesFirst;
      return;
    }
    case 'star':
      readStar(binder, scope, expr);
      return;
    case 'columns':
      readColumnsExpression(binder, scope, expr);
      return;
    case 'lambda': {
      const outer = binder.lambdaParameters;
      spend(binder, outer.length);
      binder.lambdaParameters = [...outer, ...expr.parameters.map((parameter) => parameter.key)];
      bindExpression(binder, scope, expr.body);
      binder.lambdaParameters = outer;
      return;
    }
    case 'construct':
      if (expr.words[0] === 'MATCH (')
        binder.bound.textSearches.push({ start: expr.start, searched: expr.operands });
      break;
    case 'cast':
      if (!expr.type.builtin) binder.bound.foreignCasts.push(expr);
      binder.bound.clockRead ??= clockRead(expr, binder.spec.name);
      break;
    case 'field':
      if (expr.name && binder.spec.functions.fieldsCanBeCalls && callsFunction(binder, expr.name))
        binder.bound.hiddenCalls.push(expr.name);
      break;
  }
  bindChildren(binder, scope, expr);
}

export function bindChildren(binder: Binder, scope: Scope, expr: Expr): void {
  forEachChild(expr, (child) => bindExpression(binder, scope, child));
}

/** Notes a call that is not surely to a safe built-in function. */
export function vetCall(binder: Binder, call: Call, builtin: boolean): void {
  const { userFunctions } = binder.schema;
  const shadowed =
    userFunctions.size > 0 &&
    userFunctions.has(call.name.name.toLowerCase()) &&
    call.qualifier[0]?.key !== binder.spec.functions.unshadowedSchema;
  if (!builtin || shadowed) binder.bound.foreignCalls.push(call);
}

function bindCall(binder: Binder, scope: Scope, call: Call): void {
  const info = builtinFunction(call, binder.spec.name);
  const foreignBefore = binder.bound.foreignCalls.length;
  vetCall(binder, call, info !== undefined);
  binder.bound.clockRead ??= clockRead(call, binder.spec.name);
  // DuckDB reads `x.f()` as `f(x)` unless a schema `x` has the function.
  if (call.qualifier.length > 0 && binder.spec.grammar.calls.hasMethodCalls)
    readIfColumn(binder, scope, column(call.qualifier, call.start));
  const [receiver] = call.args;
  if (call.form === 'method' && receiver?.kind === 'column' && binder.lambdaParameters.length > 0)
    readIfColumn(binder, scope, receiver);
  const { block } = scope;
  if (block && call.over) {
    block.windowed = true;
    block.windows.push(call.over);
  }
  // A function that the contract allows could be an aggregate. Only some engines let one stand beside a bare column.
  if (block && binder.bound.foreignCalls.length > foreignBefore)
    block.grouped ||= binder.spec.scopes.allowsUngroupedColumns;
  if (countsRows(binder, call)) {
    if (call.filter) bindExpression(binder, scope, call.filter);
    if (block) block.grouped = true;
  } else if (info?.aggregate && !call.over) bindAggregate(binder, scope, call);
  else bindChildren(binder, scope, call);
}

/** PostgreSQL's `count(t.*)` asks only whether there is a row. */
function countsRows(binder: Binder, call: Call): boolean {
  const plain = !call.distinct && !call.over && call.orderBy.length === 0 && call.args.length === 1;
  return (
    binder.spec.functions.countOfStarReadsNoColumn &&
    plain &&
    call.name.key === 'count' &&
    call.args[0]?.kind === 'star'
  );
}

function bindAggregate(binder: Binder, scope: Scope, call: Call): void {
  const outer = binder.aggregate;
  const aggregate: Aggregate = { call, slots: [] };
  const { keysOnly } = scope;
  binder.aggregate = aggregate;
  scope.keysOnly = false;
  bindChildren(binder, scope, call);
  scope.keysOnly = keysOnly;
  binder.aggregate = outer;
  for (const slot of aggregate.slots) if (slot.source.block !== scope.block) outer?.slots.push(slot);
  if (scope.block) {
    scope.block.grouped = true;
    scope.block.aggregates.push(aggregate);
  }
  // An aggregate over nothing but an outer query's columns belongs to that query.
  if (aggregate.slots.every((slot) => slot.source.block !== scope.block))
    for (const slot of aggregate.slots) slot.source.block.grouped = true;
}

function bindSubquery(binder: Binder, scope: Scope, subquery: Subquery): void {
  if (subquery.operand) bindExpression(binder, scope, subquery.operand);
  if (subquery.operand && binder.spec.scopes.crashesOnBareSubqueryInHaving)
    refuseBareColumnInHaving(scope, subquery);
  const { lambdaParameters, outermostRead } = binder;
  binder.lambdaParameters = NONE;
  binder.outermostRead = Number.POSITIVE_INFINITY;
  const relation = bindQuery(binder, scope, subquery.query, subquery.form === 'exists');
  for (const output of relation.outputs) computeOnOutput(output);
  binder.bound.subqueries.set(subquery, { relation, correlated: binder.outermostRead <= scope.depth });
  binder.lambdaParameters = lambdaParameters;
  binder.outermostRead = Math.min(outermostRead, binder.outermostRead);
}

/** `HAVING a IN (SELECT a)` crashes MariaDB 10.11's server. */
function refuseBareColumnInHaving(scope: Scope, { query: { body }, start }: Subquery): void {
  if (body.kind !== 'select' || body.from || !body.items.some(({ expr }) => expr.kind === 'column')) return;
  for (let level: Scope | null = scope; level; level = level.parent) {
    if (!level.keysOnly) continue;
    const message = 'In HAVING, compare with the column itself, not with a subquery that only selects it.';
    throw new SqlSyntaxError('unsupported-syntax', message, start);
  }
}
