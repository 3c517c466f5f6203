import type { OrderItem } from '../tree.js';
import type { Cursor } from './cursor.js';
import { expression } from './expression.js';

export function orderItem(p: Cursor): OrderItem {
  return { expr: expression(p), modifiers: orderModifiers(p) };
}

export function orderModifiers(p: Cursor): string {
  let modifiers = '';
  if (p.grammar.queries.sortKeyTakesCollateString && p.accept('COLLATE'))
    modifiers = ` COLLATE ${p.quoteString(p.expectType('string'))}`;
  if (p.accept('DESC') || (p.grammar.queries.hasLongSortDirections && p.accept('DESCENDING')))
    modifiers += ' DESC';
  else if (p.accept('ASC') || (p.grammar.queries.hasLongSortDirections && p.accept('ASCENDING')))
    modifiers += ' ASC';
  else if (p.grammar.queries.hasSortUsing && p.accept('USING')) modifiers = ` USING ${p.expectAny('<', '>')}`;
  return p.accept('NULLS') ? `${modifiers} NULLS ${p.expectAny('FIRST', 'LAST')}` : modifiers;
}
