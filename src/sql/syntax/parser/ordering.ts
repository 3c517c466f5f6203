import { quoteString } from '../../print/quote.js';
import type { OrderItem } from '../tree.js';
import type { Cursor } from './cursor.js';
import { expression } from './expression.js';

export function orderItem(p: Cursor): OrderItem {
  return { expr: expression(p), modifiers: orderModifiers(p) };
}

export function orderModifiers(p: Cursor): string {
  let modifiers = '';
  if (p.dialect === 'bigquery' && p.accept('COLLATE'))
    modifiers = ` COLLATE ${quoteString(p.expectType('string'), p.dialect)}`;
  if (p.accept('DESC') || (p.dialect === 'duckdb' && p.accept('DESCENDING'))) modifiers += ' DESC';
  else if (p.accept('ASC') || (p.dialect === 'duckdb' && p.accept('ASCENDING'))) modifiers += ' ASC';
  else if (p.dialect === 'postgres' && p.accept('USING')) modifiers = ` USING ${p.expectAny('<', '>')}`;
  return p.accept('NULLS') ? `${modifiers} NULLS ${p.expectAny('FIRST', 'LAST')}` : modifiers;
}
