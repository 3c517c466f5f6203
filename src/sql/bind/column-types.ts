// When two columns compare without a conversion, so that what is known of one is known of the other.

import type { ColumnType } from '../catalog.js';
import type { Dialect } from '../dialect.js';
import { dialectSpec } from '../dialects/index.js';
import { NONE } from '../syntax/build.js';
import type { Cast, Expr } from '../syntax/tree.js';
import type { BoundQuery, Slot } from './bound-query.js';

/** The type of every stored column when there is no catalog. */
export const UNKNOWN_TYPE: ColumnType = { family: 'other', name: '(unknown)' };

const TEXT_LITERAL: ColumnType = { family: 'text', name: '(literal)' };
const INTEGER_LITERAL: ColumnType = { family: 'integer', name: '(literal)' };
const NULL_LITERAL: ColumnType = { family: 'other', name: '(literal)' };

const TEXT_TYPES = /^(text|varchar|character varying|string)$/i;

/** SQLite takes `STRING` for a numeric type, which turns every word into 0. */
export const castsToText = ({ type }: Cast, dialect: Dialect): boolean =>
  TEXT_TYPES.test(type.sql) &&
  !(dialectSpec(dialect).comparisons.stringTypeIsNumeric && type.name === 'string');

/** The column that an expression is, through a cast that cannot change its value. */
export function columnOf(bound: Pick<BoundQuery, 'references' | 'dialect'>, expr: Expr): readonly Slot[] {
  if (expr.kind !== 'cast') return bound.references.get(expr) ?? NONE;
  const slots = castsToText(expr, bound.dialect) ? columnOf(bound, expr.operand) : NONE;
  const type = slots[0]?.type;
  return type && (type === UNKNOWN_TYPE || isPlainText(type)) ? slots : NONE;
}

export function literalType(expr: Expr, dialect: Dialect): ColumnType | null {
  if (expr.kind === 'cast' && castsToText(expr, dialect))
    return literalType(expr.operand, dialect) === TEXT_LITERAL ? TEXT_LITERAL : null;
  if (expr.kind !== 'literal') return null;
  if (expr.type === 'null') return NULL_LITERAL;
  if (expr.type === 'string')
    return dialectSpec(dialect).comparisons.literalCollationCanWin ? null : TEXT_LITERAL;
  return expr.type === 'number' && /^\d{1,18}$/.test(expr.value) ? INTEGER_LITERAL : null;
}

/** Text that is compared byte for byte, with no padding. */
const isPlainText = (type: ColumnType): boolean =>
  type.family === 'text' && !type.comparesLoosely && textKind(type) === 'varying';

function textKind({ name }: ColumnType): string {
  return /var|text|string|clob|literal/i.test(name) && !/citext/i.test(name) ? 'varying' : name.toLowerCase();
}

/** The type that both have, or null if comparing them converts one. Widths may differ. */
export function commonType(a: ColumnType | null, b: ColumnType | null): ColumnType | null {
  if (a === null || b === null) return null;
  if (a === b || b === NULL_LITERAL || a === UNKNOWN_TYPE) return a;
  if (a === NULL_LITERAL || b === UNKNOWN_TYPE) return b;
  if (a.family !== b.family) return null;
  if (a.family === 'integer') return a === INTEGER_LITERAL ? b : a;
  if (a === TEXT_LITERAL) return isPlainText(b) ? b : null;
  if (b === TEXT_LITERAL) return isPlainText(a) ? a : null;
  const alike = a.family === 'text' ? textKind(a) === textKind(b) : a.name === b.name;
  return alike && a.collation === b.collation && !a.comparesLoosely === !b.comparesLoosely ? a : null;
}

export function commonTypeOf(columns: readonly { readonly type: ColumnType | null }[]): ColumnType | null {
  let type = columns[0]?.type ?? null;
  for (let i = 1; i < columns.length; i++) type = commonType(type, columns[i]?.type ?? null);
  return type;
}
