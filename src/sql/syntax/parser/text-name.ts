import { withoutCollation } from '../names.js';
import type { Expr } from '../tree.js';
import type { Cursor } from './cursor.js';

export const MYSQL_ALIAS_BYTES = 255;
const MYSQL_COLUMN_LENGTH = 64;
/** Without a cap, nested subqueries would each repeat the text of all those inside. */
const SQLITE_NESTED_LENGTH = 256;

/** The name that SQLite or MySQL takes from the text of the item that has just been parsed. */
export function textName(p: Cursor, expr: Expr, start: number): string | null {
  if (expr.kind === 'column' || expr.kind === 'star') return null;
  const nested = p.subqueries > 0;
  if (p.spec.columns.textName === 'up-to-next-token') {
    if (nested && withoutCollation(expr).kind === 'column') return null;
    const text = p.sql.slice(start, p.token.start).trimEnd();
    return nested && text.length > SQLITE_NESTED_LENGTH ? null : text;
  }
  // MySQL names these after their value, which printing keeps.
  if (expr.kind === 'literal' && expr.type !== 'hex' && expr.type !== 'bits') return null;
  // So too a string with its character set before it.
  const [prefixed] = expr.kind === 'construct' && /^(N$|_)/.test(expr.words[0] ?? '') ? expr.operands : [];
  if (prefixed?.kind === 'literal' && prefixed.type === 'string') return null;
  const { end } = p.peek(-1);
  if (nested && end - start > MYSQL_COLUMN_LENGTH) return null;
  // Its names hold no character outside the Basic Multilingual Plane.
  const text = p.sql.slice(start, end).replace(/[\u{10000}-\u{10ffff}]/gu, '?');
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(MYSQL_ALIAS_BYTES)).read);
}

/** SQLite names a double-quoted string after its text, but in a subquery as if it were a column. */
export function stringName(p: Cursor, expr: Expr, start: number): string | null {
  if (!p.spec.scopes.unknownQuotedNameIsString) return null;
  const inner = withoutCollation(expr);
  const [name, second] = inner.kind === 'column' ? inner.parts : [];
  if (name?.quote !== '"' || second) return null;
  return p.subqueries > 0 ? name.name : p.sql.slice(start, p.token.start).trimEnd();
}
