import { column, identifier, listConstruct, literal, NONE, selectItem } from '../build.js';
import type { Expr, FromItem, Identifier, Pivot, PivotKey, SelectItem, Unpivot } from '../tree.js';
import { aliasName, columnNames, nameOrString, tableAlias } from './alias.js';
import type { Cursor } from './cursor.js';
import { expression, expressionAbove } from './expression.js';
import { joinedTable } from './join.js';
import { orderItem } from './ordering.js';
import { atSubquery, parenthesizedQuery } from './query.js';
import { aliasedItem } from './select.js';

export const atPivot = (p: Cursor): boolean =>
  (p.at('PIVOT') || p.at('UNPIVOT')) && p.keywords.notBareAliases.has('PIVOT');

/** `source PIVOT (…)` or `source UNPIVOT (…)`. */
export function pivotClause(p: Cursor, source: FromItem): FromItem {
  const { word, start } = p.next();
  if (word === 'UNPIVOT') return unpivotClause(p, source, start);
  p.expect('(');
  const aggregates = p.list(aliasedItem);
  p.expect('FOR');
  const keys = [pivotKey(p)];
  while (!p.at(')') && !p.at('GROUP') && !p.at('DEFAULT')) keys.push(pivotKey(p));
  const fallback = p.grammar.tables.pivotHasDefaultOnNull && p.accept('DEFAULT') ? valueOnNull(p) : null;
  const groupBy = pivotGroups(p);
  p.expect(')');
  return {
    kind: 'pivot',
    start,
    statement: false,
    source,
    aggregates,
    keys,
    fallback,
    groupBy,
    alias: tableAlias(p),
  };
}

function valueOnNull(p: Cursor): Expr {
  for (const word of ['ON', 'NULL', '(']) p.expect(word);
  const value = expression(p);
  p.expect(')');
  return value;
}

export function pivotStatement(p: Cursor, start: number): Pivot {
  const source = joinedTable(p);
  const keys = p.accept('ON') ? p.list(pivotKey) : NONE;
  const aggregates = p.accept('USING') ? p.list(aliasedItem) : NONE;
  return {
    kind: 'pivot',
    start,
    statement: true,
    source,
    aggregates,
    keys,
    fallback: null,
    groupBy: pivotGroups(p),
    alias: null,
  };
}

function pivotGroups(p: Cursor): readonly Expr[] {
  return p.acceptPair('GROUP', 'BY') ? nameList(p).map((name) => column([name], name.start)) : NONE;
}

const nameList = (p: Cursor): Identifier[] => (p.at('(') ? columnNames(p) : p.list(nameOrString));

function pivotKey(p: Cursor): PivotKey {
  const expr = expressionAbove(p, 'IN');
  if (
    p.at('IN') &&
    p.grammar.tables.pivotKeyNeedsParentheses &&
    expr.kind === 'binary' &&
    p.peek(-1).word !== ')'
  )
    p.fail('parentheses around the expression before IN');
  if (!p.accept('IN')) return { expr, values: null, query: null, orderBy: NONE };
  if (atSubquery(p)) return { expr, values: null, query: parenthesizedQuery(p), orderBy: NONE };
  if (p.grammar.tables.pivotHasInAny && p.acceptPair('(', 'ANY')) {
    const orderBy = p.acceptPair('ORDER', 'BY') ? p.list(orderItem) : NONE;
    p.expect(')');
    return { expr, values: null, query: null, orderBy };
  }
  return { expr, values: p.parenthesized(pivotValue), query: null, orderBy: NONE };
}

function pivotValue(p: Cursor): SelectItem {
  const { expr, alias } = aliasedItem(p);
  return selectItem(p.grammar.tables.pivotValueNamesAreStrings ? namesAsStrings(expr) : expr, alias);
}

/** DuckDB reads `IN (paid, refunded)` as two strings. */
function namesAsStrings(expr: Expr): Expr {
  if (expr.kind === 'column' && expr.parts.length === 1)
    return literal('string', expr.parts[0]?.name ?? '', expr.start);
  if (expr.kind !== 'construct' || expr.form !== 'row') return expr;
  return listConstruct('row', '(', expr.operands.map(namesAsStrings), ')', expr.start);
}

function unpivotClause(p: Cursor, source: FromItem, start: number): Unpivot {
  const includeNulls = p.acceptPair('INCLUDE', 'NULLS');
  if (!includeNulls) p.acceptPair('EXCLUDE', 'NULLS');
  p.expect('(');
  const valueColumns = p.at('(') ? columnNames(p) : [nameOrString(p)];
  p.expect('FOR');
  const nameColumn = nameOrString(p);
  p.expect('IN');
  const columns = p.parenthesized(unpivotColumn);
  p.expect(')');
  return {
    kind: 'unpivot',
    start,
    statement: false,
    source,
    includeNulls,
    columns,
    nameColumn,
    valueColumns,
    alias: tableAlias(p),
  };
}

export function unpivotStatement(p: Cursor, start: number): Unpivot {
  const source = joinedTable(p);
  p.expect('ON');
  const columns = p.list(unpivotColumn);
  const named = p.acceptPair('INTO', 'NAME');
  const nameColumn = named ? nameOrString(p) : identifier('name', start);
  const valueColumns = named && p.expectAny('VALUE', 'VALUES') ? nameList(p) : [identifier('value', start)];
  return {
    kind: 'unpivot',
    start,
    statement: true,
    source,
    includeNulls: false,
    columns,
    nameColumn,
    valueColumns,
    alias: null,
  };
}

function unpivotColumn(p: Cursor): SelectItem {
  const expr = stringsAsNames(p, expression(p));
  if (p.grammar.tables.unpivotLabelsAreStrings && p.peek(p.at('AS') ? 1 : 0).type === 'string') {
    p.accept('AS');
    return selectItem(expr, p.identifier(p.next()));
  }
  return selectItem(expr, aliasName(p));
}

/** Here DuckDB reads a constant as the name of a column, so the tree must show that column. */
function stringsAsNames(p: Cursor, expr: Expr): Expr {
  const { start } = expr;
  if (expr.kind === 'literal')
    return column([p.identifier({ ...p.token, type: 'quoted', text: expr.value, start })], start);
  if (expr.kind !== 'construct' || expr.form !== 'row') return expr;
  return listConstruct(
    'row',
    '(',
    expr.operands.map((operand) => stringsAsNames(p, operand)),
    ')',
    start,
  );
}
