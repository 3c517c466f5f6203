import type { OrderItem, Query, QueryBody, Values } from '../syntax/tree.js';
import { bindCtes } from './bind-ctes.js';
import { bindExpression } from './bind-expression.js';
import { bindSelect } from './bind-select.js';
import { bindSetOperation, type Recursion } from './bind-set-operation.js';
import { addQueryOutput, type Binder, newScope, type Scope } from './binder.js';
import type { Relation } from './bound-query.js';
import { commonTypeOf, literalType } from './column-types.js';
import { addGap, columnsOf, indexOf, newRelation } from './relation.js';
import { computeOnOutput } from './source.js';

/** `rowsOnly`: only whether it has rows matters. */
export function bindQuery(
  binder: Binder,
  outer: Scope | null,
  query: Query,
  rowsOnly = false,
  recursion: Recursion | null = null,
): Relation {
  const { ctes } = binder;
  if (query.ctes.length > 0) bindCtes(binder, outer, query);

  const relation = bindBody(binder, outer, query.body, query.orderBy, rowsOnly, recursion);
  if (query.limit) {
    relation.stopsFilters = true;
    binder.bound.skipsRows ||= query.limit.operands.length > 1 || query.limit.words.join().includes('OFFSET');
    bindExpression(binder, newScope(outer, null, null), query.limit);
  }
  binder.ctes = ctes;
  return relation;
}

export function bindBody(
  binder: Binder,
  outer: Scope | null,
  body: QueryBody,
  order: readonly OrderItem[],
  rowsOnly = false,
  recursion: Recursion | null = null,
): Relation {
  if (body.kind === 'select') return bindSelect(binder, outer, body, order, rowsOnly);

  const relation =
    body.kind === 'query'
      ? bindQuery(binder, outer, body)
      : body.kind === 'values'
        ? bindValues(binder, outer, body)
        : bindSetOperation(binder, outer, body, recursion);
  if (order.length > 0) bindResultOrder(binder, outer, relation, order);
  return relation;
}

/** Such an ORDER BY names the result's columns, or repeats an expression of one of its arms. */
function bindResultOrder(
  binder: Binder,
  outer: Scope | null,
  relation: Relation,
  order: readonly OrderItem[],
): void {
  const scope = newScope(outer, null, null);
  scope.aliases = indexOf(relation);
  const { unknownNames } = binder.bound;
  const unknownBefore = unknownNames.length;
  for (const output of relation.outputs) computeOnOutput(output);
  for (const { expr } of order)
    if (expr.kind !== 'column' || expr.parts.length > 1 || !scope.aliases.has(expr.parts[0]?.key ?? ''))
      bindExpression(binder, scope, expr);
  // Such names can be columns of any table inside, so they are held to every table's blocked columns.
  for (const ref of unknownNames.splice(unknownBefore)) binder.bound.strayNames.push(...ref.parts);
}

function bindValues(binder: Binder, outer: Scope | null, values: Values): Relation {
  const scope = newScope(outer, null, null);
  for (const row of values.rows) for (const expr of row) bindExpression(binder, scope, expr);
  const relation = newRelation(null);
  const { name: dialect, columns } = binder.spec;
  const open = namesAfterValues(binder, values);
  for (const [position, expressions] of columnsOf(values.rows).entries()) {
    const name = columns.valuesName(position);
    const output = addQueryOutput(binder, relation, open ? null : name, open ? null : name);
    output.expressions = expressions;
    output.type = commonTypeOf(output.expressions.map((expr) => ({ type: literalType(expr, dialect) })));
  }
  return open || columns.valuesNamedAfterRow === 'by-server' ? addGap(relation) : relation;
}

/** MariaDB names the columns after the first row's values. SQLite does where one is a column, even in some wrappings. */
function namesAfterValues({ spec, schema }: Binder, { rows: [first = []] }: Values): boolean {
  switch (spec.columns.valuesNamedAfterRow) {
    case 'by-server':
      return schema.catalog?.mariadb ?? true;
    case 'if-columns':
      return first.some(({ kind }) => kind === 'column' || kind === 'construct' || kind === 'call');
    case 'never':
      return false;
  }
}
