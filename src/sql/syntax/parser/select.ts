import { wordSet } from '../../word-set.js';
import {
  construct,
  type Draft,
  listConstruct,
  literal,
  NONE,
  query,
  select,
  selectItem,
  star,
} from '../build.js';
import type { Expr, GroupBy, Query, Select, SelectItem } from '../tree.js';
import { aliasName, columnName, keywordAlias, prefixAlias } from './alias.js';
import type { Cursor } from './cursor.js';
import { expression } from './expression.js';
import { fromClause } from './join.js';
import { refuseSideEffects } from './query.js';
import { sampleClause } from './sample.js';
import { stringName, textName } from './text-name.js';
import { windowDefinition } from './window.js';

/** They steer MySQL's planner and caches, and change no result. */
const PLANNER_MODIFIERS = wordSet(
  'HIGH_PRIORITY STRAIGHT_JOIN SQL_SMALL_RESULT SQL_BIG_RESULT SQL_BUFFER_RESULT SQL_CACHE SQL_NO_CACHE SQL_CALC_FOUND_ROWS',
);

/** A `Query` only for Snowflake's `TOP`, which is a limit. */
export function parseSelect(p: Cursor): Select | Query {
  const node = select(p.token.start);
  if (p.accept('FROM')) node.from = fromClause(p);
  let top: Expr | null = null;
  if (p.accept('SELECT')) {
    quantifiers(p, node);
    if (p.grammar.queries.hasTop && p.peek().type === 'number' && p.accept('TOP')) {
      top = literal('number', p.next().text);
      node.distinct ||= p.accept('DISTINCT');
    }
    const isEmpty = p.grammar.queries.allowsEmptySelectList && !node.distinct && (p.at('FROM') || p.at(')'));
    if (!isEmpty) node.items = p.list(namedItem);
  } else node.items = [selectItem(star(NONE, node.start, true))];
  refuseSideEffects(p);
  if (!node.from && p.accept('FROM') && !(p.grammar.queries.hasDual && p.accept('DUAL')))
    node.from = fromClause(p);
  if (p.accept('WHERE')) node.where = expression(p);
  if (p.atPair('START', 'WITH') || p.atPair('CONNECT', 'BY'))
    p.unsupported('CONNECT BY', 'Use a recursive CTE.');
  if (p.acceptPair('GROUP', 'BY')) node.groupBy = groupBy(p);
  if (p.accept('HAVING')) node.having = expression(p);
  if (p.accept('WINDOW')) node.windows = p.list(windowDefinition);
  if (p.keywords.notBareAliases.has('QUALIFY') && p.accept('QUALIFY')) node.qualify = expression(p);
  if (p.grammar.queries.windowFollowsQualify && node.windows.length === 0 && p.accept('WINDOW'))
    node.windows = p.list(windowDefinition);
  if (p.grammar.queries.hasUsingSample && p.acceptPair('USING', 'SAMPLE'))
    node.sample = sampleClause(p, 'USING SAMPLE');
  if (!top) return node;
  const limited = query(node, node.start);
  limited.limit = construct('clause', [' LIMIT ', ''], [top], node.start);
  return limited;
}

function quantifiers(p: Cursor, node: Draft<Select>): void {
  skipPlannerModifiers(p);
  node.distinct = p.accept('DISTINCT') || (p.grammar.queries.hasDistinctRow && p.accept('DISTINCTROW'));
  if (!node.distinct) p.accept('ALL');
  else if (p.grammar.queries.hasDistinctOn && p.accept('ON')) node.distinctOn = p.parenthesized(expression);
  skipPlannerModifiers(p);
  if (p.grammar.queries.hasValueTables && p.accept('AS'))
    node.valueTable = p.expectAny('STRUCT', 'VALUE') === 'STRUCT' ? 'STRUCT' : 'VALUE';
}

function skipPlannerModifiers(p: Cursor): void {
  while (p.grammar.queries.hasPlannerModifiers && PLANNER_MODIFIERS.has(p.token.word)) p.next();
}

export function aliasedItem(p: Cursor): SelectItem {
  const prefix = prefixAlias(p);
  const expr = expression(p);
  if (prefix || (expr.kind === 'star' && !p.grammar.queries.starTakesAlias)) return selectItem(expr, prefix);
  const alias = aliasName(p) ?? keywordAlias(p);
  return selectItem(expr, alias && columnName(p, alias));
}

function namedItem(p: Cursor): SelectItem {
  const { start } = p.token;
  const item = aliasedItem(p);
  if (item.alias || p.spec.columns.textName === 'none') return item;
  const named = selectItem(item.expr, null, textName(p, item.expr, start));
  const asString = named.textName === null ? stringName(p, item.expr, start) : null;
  return asString === null ? named : { ...named, stringName: asString };
}

function groupBy(p: Cursor): GroupBy {
  if (p.grammar.queries.hasGroupByAll && p.accept('ALL')) return { items: NONE, modifier: 'ALL' };
  if (p.grammar.queries.hasGroupByStar && p.accept('*')) return { items: NONE, modifier: 'ALL' };
  const distinct = p.grammar.queries.groupByTakesQuantifier && p.acceptAny('ALL', 'DISTINCT') === 'DISTINCT';
  const items = p.list(groupingItem);
  if (p.grammar.queries.hasWithRollup && p.acceptPair('WITH', 'ROLLUP'))
    return { items, modifier: 'WITH ROLLUP' };
  return { items, modifier: distinct ? 'DISTINCT' : '' };
}

function groupingItem(p: Cursor): Expr {
  const { word, start } = p.token;
  if (p.acceptPair('(', ')')) return listConstruct('row', '(', NONE, ')', start);
  if (p.acceptPair('GROUPING', 'SETS')) {
    const outer = p.descend();
    const sets = p.parenthesized(groupingItem);
    p.ascend(outer);
    return listConstruct('grouping sets', 'GROUPING SETS (', sets, ')', start);
  }
  if ((word !== 'ROLLUP' && word !== 'CUBE') || p.peek().word !== '(') return expression(p);
  p.next();
  return listConstruct(
    word === 'CUBE' ? 'cube' : 'rollup',
    `${word} (`,
    p.parenthesized(expression),
    ')',
    start,
  );
}
