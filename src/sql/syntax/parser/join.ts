import { NONE } from '../build.js';
import type { Expr, FromItem, Identifier, Join } from '../tree.js';
import { columnNames } from './alias.js';
import type { Cursor } from './cursor.js';
import { expression } from './expression.js';
import { atPivot, pivotClause } from './pivot.js';
import { tablePrimary } from './table.js';

type Operator = Pick<Join, 'type' | 'natural' | 'asof'>;

const COMMA: Operator = { type: 'comma', natural: false, asof: false };

const join = (
  { type, natural, asof }: Operator,
  left: FromItem,
  right: FromItem,
  on: Expr | null,
  using: readonly Identifier[],
): Join => ({
  kind: 'join',
  start: right.start,
  type,
  natural,
  asof,
  left,
  right,
  on,
  using,
  alias: null,
});

export function fromClause(p: Cursor): FromItem {
  const outer = p.descend();
  const from = p.list(joinedTable).reduce((left, right) => {
    p.grow();
    return join(COMMA, left, right, null, NONE);
  });
  p.ascend(outer);
  return from;
}

export function joinedTable(p: Cursor): FromItem {
  const outer = p.descend();
  const item = joinsAfter(p, tablePrimary(p));
  p.ascend(outer);
  return item;
}

function joinsAfter(p: Cursor, first: FromItem): FromItem {
  let left = first;
  for (;;) {
    if (atPivot(p)) left = pivotClause(p, left);
    else {
      const operator = joinOperator(p);
      if (!operator) return left;
      left = joinTo(p, left, operator);
    }
    p.grow();
  }
}

function joinTo(p: Cursor, left: FromItem, operator: Operator): Join {
  const { type, natural } = operator;
  const takesCondition = !natural && type !== 'comma' && type !== 'cross' && type !== 'positional';
  const { joinsNeedingCondition } = p.grammar.tables;
  const needsCondition =
    takesCondition &&
    (joinsNeedingCondition === 'all' || (joinsNeedingCondition === 'outer' && type !== 'inner'));
  // In `a JOIN b JOIN c ON x ON y` the first join's right side is `b JOIN c ON x`.
  let right = needsCondition ? joinedTable(p) : tablePrimary(p);
  while (!p.grammar.tables.pivotTakesWholeJoin && atPivot(p)) {
    right = pivotClause(p, right);
    p.grow();
  }
  if (p.at('MATCH_CONDITION')) p.unsupported('MATCH_CONDITION', 'Use a join and QUALIFY.');
  if (takesCondition || (!natural && p.grammar.tables.crossJoinTakesCondition)) {
    const conditional = takesCondition ? operator : { ...operator, type: 'inner' as const };
    if (p.accept('ON')) return join(conditional, left, right, expression(p), NONE);
    if (p.atPair('USING', '(') && p.accept('USING')) {
      const using = columnNames(p);
      if (p.at('AS')) p.unsupported('An alias after USING (…)', 'Name the join columns without it.');
      return join(conditional, left, right, null, using);
    }
  }
  return needsCondition ? p.fail('ON or USING') : join(operator, left, right, null, NONE);
}

const JOIN_TYPES = new Map<string, Join['type']>([
  ['JOIN', 'inner'],
  ['INNER', 'inner'],
  ['CROSS', 'cross'],
  ['LEFT', 'left'],
  ['RIGHT', 'right'],
  ['FULL', 'full'],
  ['SEMI', 'semi'],
  ['ANTI', 'anti'],
  ['POSITIONAL', 'positional'],
]);

function joinOperator(p: Cursor): Operator | null {
  if (p.grammar.tables.commaBindsLikeJoin && p.accept(',')) return COMMA;
  if (p.grammar.tables.hasStraightJoin && p.accept('STRAIGHT_JOIN'))
    return { type: 'inner', natural: false, asof: false };
  if (!p.keywords.notBareAliases.has(p.token.word)) return null;
  const natural = p.accept('NATURAL');
  const asof = !natural && p.accept('ASOF');
  const type = JOIN_TYPES.get(p.token.word);
  if (!type || !p.keywords.notBareAliases.has(p.token.word)) return natural || asof ? p.fail('JOIN') : null;
  if (!p.at('JOIN')) p.next();
  if (type === 'left' || type === 'right' || type === 'full') p.accept('OUTER');
  if (type === 'full' && !p.grammar.tables.hasFullJoin)
    p.unsupported('FULL JOIN in MySQL', 'Use a UNION of a LEFT JOIN and a RIGHT JOIN.');
  p.expect('JOIN');
  return { type, natural, asof };
}
