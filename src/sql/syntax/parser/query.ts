// A query: its CTEs, set operations, ordering and limit.
import { keyword, NONE, query, selectAll, Template, table } from '../build.js';
import type { Construct, Expr, OrderItem, Query, QueryBody, SetOperation, Values } from '../tree.js';
import { parseCte } from './cte.js';
import type { Cursor } from './cursor.js';
import { expression, expressionAbove } from './expression.js';
import { STATEMENTS } from './keywords.js';
import { isBare, nestQuery } from './nested-query.js';
import { orderItem, orderModifiers } from './ordering.js';
import { pivotStatement, unpivotStatement } from './pivot.js';
import { parseSelect } from './select.js';
import { tableName } from './table.js';

/** Whether a query starts `ahead` tokens on. `(SELECT 1) UNION …` is one, and `(SELECT 1) + 1` is not. */
export function startsQuery(p: Cursor, ahead = 0): boolean {
  switch (p.peek(ahead).word) {
    case 'SELECT':
    case 'WITH':
      return true;
    case 'TABLE':
      return p.grammar.queries.tableStartsSubquery;
    case 'VALUES':
      return p.grammar.queries.valuesMayOmitParentheses || ['(', 'ROW'].includes(p.peek(ahead + 1).word);
    case 'FROM':
    case 'PIVOT':
    case 'PIVOT_WIDER':
    case 'UNPIVOT':
    case 'PIVOT_LONGER':
      return p.grammar.queries.mayStartWithFromOrPivot;
    case '(':
      return AFTER_QUERY.has(p.afterBrackets(ahead).word) && startsQuery(p, ahead + 1);
    default:
      return false;
  }
}

const AFTER_QUERY = new Set([
  ')',
  'UNION',
  'INTERSECT',
  'EXCEPT',
  'MINUS',
  'ORDER',
  'LIMIT',
  'OFFSET',
  'FETCH',
]);

export const atSubquery = (p: Cursor): boolean => p.at('(') && startsQuery(p, 1);

export function parenthesizedQuery(p: Cursor): Query {
  p.expect('(');
  p.subqueries++;
  const inner = parseQuery(p);
  p.subqueries--;
  p.expect(')');
  return inner;
}

export function parseQuery(p: Cursor): Query {
  const outer = p.descend();
  const { start } = p.token;
  const hasCtes = p.accept('WITH');
  const recursive = hasCtes && p.accept('RECURSIVE');
  const ctes = hasCtes ? p.list(parseCte) : NONE;
  const node = query(setOperations(p, false), start);
  node.ctes = ctes;
  node.recursive = recursive;
  if (p.acceptPair('ORDER', 'BY')) node.orderBy = queryOrder(p);
  node.limit = parseLimit(p);
  refuseSideEffects(p);
  p.ascend(outer);
  return node.body.kind === 'query' ? nestQuery(p, node, node.body) : node;
}

function setOperator(p: Cursor): SetOperation['operator'] | null {
  const { word } = p.token;
  if (word === 'UNION' || word === 'INTERSECT' || word === 'EXCEPT') return word;
  return word === 'MINUS' && p.grammar.queries.hasMinus ? 'EXCEPT' : null;
}

/** INTERSECT binds tighter than the others, except in SQLite. */
function setOperations(p: Cursor, intersectOnly: boolean): QueryBody {
  let left = queryTerm(p);
  let run: (SetOperation & { operands: QueryBody[] }) | undefined;
  for (
    let operator = setOperator(p);
    operator && (!intersectOnly || operator === 'INTERSECT');
    operator = setOperator(p)
  ) {
    p.next();
    const all = p.acceptAny('ALL', 'DISTINCT') === 'ALL';
    const byName = p.grammar.queries.setOperationsTakeByName && p.acceptPair('BY', 'NAME');
    const outer = p.descend();
    const right =
      operator === 'INTERSECT' || !p.grammar.queries.intersectBindsTighter
        ? queryTerm(p)
        : setOperations(p, true);
    p.ascend(outer);
    if (run?.operator === operator && run.all === all && run.byName === byName) {
      p.checkChain(run.operands.push(right), operator);
    } else {
      p.grow();
      left = run = {
        kind: 'set-operation',
        start: left.start,
        operator,
        all,
        byName,
        operands: [left, right],
      };
    }
  }
  return left;
}

function queryTerm(p: Cursor): QueryBody {
  const { word, start } = p.token;
  if (word === 'SELECT' || (word === 'FROM' && p.grammar.queries.mayStartWithFromOrPivot))
    return parseSelect(p);
  if (word === 'VALUES') return parseValues(p);
  if (p.accept('(')) {
    const inner = parseQuery(p);
    p.expect(')');
    return isBare(inner) ? inner.body : inner;
  }
  if (p.grammar.queries.hasTableQuery && p.accept('TABLE')) return selectAll(table(tableName(p), start));
  if (p.grammar.queries.mayStartWithFromOrPivot) {
    if (p.acceptAny('PIVOT', 'PIVOT_WIDER')) return selectAll(pivotStatement(p, start));
    if (p.acceptAny('UNPIVOT', 'PIVOT_LONGER')) return selectAll(unpivotStatement(p, start));
  }
  return STATEMENTS.has(word) ? p.notAQuery(word) : p.fail('SELECT');
}

export function parseValues(p: Cursor): Values {
  const { start } = p.next();
  const rowKeyword = p.grammar.queries.valuesTakeRowKeyword && p.at('ROW');
  const rows = p.list(() => {
    if (rowKeyword) p.expect('ROW');
    const isBareValue = p.grammar.queries.valuesMayOmitParentheses && !p.at('(');
    return isBareValue ? bareRow(p) : p.parenthesized(expression);
  });
  return { kind: 'values', start, rows, rowKeyword };
}

/** `ROW(1, 2)` is a row of two columns, and any other value a row of one. */
function bareRow(p: Cursor): Expr[] {
  return p.atPair('ROW', '(') && p.next() ? p.parenthesized(expression) : [expression(p)];
}

function queryOrder(p: Cursor): OrderItem[] {
  if (!p.at('ALL') || !p.grammar.queries.hasOrderByAll) return p.list(orderItem);
  return [{ expr: keyword('ALL', p.next().start), modifiers: orderModifiers(p) }];
}

function parseLimit(p: Cursor): Construct | null {
  const { word, start } = p.token;
  if (word !== 'LIMIT' && word !== 'OFFSET' && word !== 'FETCH') return null;
  const clause = new Template();
  const offsetFirst = offsetClause(p, clause);
  if (p.accept('LIMIT')) {
    clause.text(' LIMIT ');
    if (p.accept('ALL')) clause.text('ALL');
    else clause.operand(limitCount(p));
    if (p.grammar.queries.limitTakesPercent && p.acceptAny('%', 'PERCENT')) clause.text('%');
    if (p.grammar.queries.limitTakesComma && p.accept(',')) clause.text(', ').operand(expression(p));
  } else if (p.grammar.queries.fetchWordsAreOptional && p.accept('FETCH')) {
    p.acceptAny('FIRST', 'NEXT');
    clause.text(' FETCH FIRST ').operand(expression(p)).text(' ROWS ONLY');
    p.acceptAny('ROW', 'ROWS');
    p.accept('ONLY');
  } else if (p.accept('FETCH')) {
    p.expectAny('FIRST', 'NEXT');
    clause.text(' FETCH FIRST ');
    if (!p.at('ROW') && !p.at('ROWS')) clause.operand(expression(p)).text(' ');
    p.expectAny('ROW', 'ROWS');
    clause.text(p.acceptPair('WITH', 'TIES') ? 'ROWS WITH TIES' : `ROWS ${p.expectAny('ONLY')}`);
  }
  if (!offsetFirst) offsetClause(p, clause);
  return clause.build('clause', start);
}

/** In DuckDB's `LIMIT 10%` the sign is no operator. */
function limitCount(p: Cursor): Expr {
  const isPercentage =
    p.grammar.queries.limitTakesPercent && p.peek().word === '%' && p.peek(2).type !== 'number';
  return isPercentage ? expressionAbove(p, '%') : expression(p);
}

function offsetClause(p: Cursor, clause: Template): boolean {
  if (!p.accept('OFFSET')) return false;
  clause.text(' OFFSET ').operand(expression(p));
  if (p.acceptAny('ROW', 'ROWS')) clause.text(' ROWS');
  return true;
}

export function refuseSideEffects(p: Cursor): void {
  if (p.at('INTO')) p.notAQuery('SELECT INTO');
  if (p.atPair('LOCK', 'IN') || p.atPair('FOR', 'SHARE') || p.atPair('FOR', 'KEY')) p.notAQuery('FOR SHARE');
  if (p.atPair('FOR', 'UPDATE') || p.atPair('FOR', 'NO')) p.notAQuery('FOR UPDATE');
}
