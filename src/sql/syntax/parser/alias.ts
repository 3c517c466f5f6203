import { NONE } from '../build.js';
import type { Alias, Identifier } from '../tree.js';
import type { Cursor } from './cursor.js';
import { atJsonFormat } from './json.js';
import { MYSQL_ALIAS_BYTES } from './text-name.js';

export const columnNames = (p: Cursor): Identifier[] => p.parenthesized(() => columnName(p, nameOrString(p)));

/** MySQL drops the blanks that a column's name starts with, and cuts a long one, so that it could become another's. */
export function columnName(p: Cursor, written: Identifier): Identifier {
  if (!p.spec.names.trimsColumnNames) return written;
  const { name, start } = written;
  if (/^[\p{Cc} ]/u.test(name))
    p.unsupported("A blank at the start of a column's name", 'Leave it out.', start);
  if (name.length * 3 > MYSQL_ALIAS_BYTES && new TextEncoder().encode(name).length > MYSQL_ALIAS_BYTES)
    p.unsupported(`A name of more than ${MYSQL_ALIAS_BYTES} bytes`, 'Choose a shorter one.', start);
  return written;
}

export function nameOrString(p: Cursor): Identifier {
  return p.token.type === 'string' && p.spec.names.mayBeStrings ? p.identifier(p.next()) : p.name();
}

/** `AS name`, a name alone, or nothing. */
export function aliasName(p: Cursor): Identifier | null {
  const explicit = p.accept('AS');
  const { type, word } = p.token;
  const isName =
    type === 'quoted' ||
    (type === 'word' && (explicit || !(p.keywords.notBareAliases.has(word) || atJsonFormat(p)))) ||
    (type === 'string' && p.spec.names.mayBeStrings && (explicit || !p.grammar.queries.stringAliasNeedsAs));
  if (!isName) return explicit ? p.fail('an alias') : null;
  const name = p.identifier(p.next());
  // SQLite would read every later TRUE or FALSE as this column.
  if (p.spec.names.canShadowBooleans && (name.key === 'true' || name.key === 'false'))
    p.unsupported(`The alias ${name.name}`, 'Choose another.', name.start);
  // A name with a dot is read as a path, which would not lead back to this alias.
  if (p.spec.names.quotesHoldPaths && name.name.includes('.'))
    p.unsupported('An alias with a dot', 'Choose another.', name.start);
  return name;
}

/** A keyword with no `AS`, as in `SELECT a end, b`, where what follows shows that it starts no clause. */
export function keywordAlias(p: Cursor): Identifier | null {
  if (p.token.type !== 'word' || p.at('FROM')) return null;
  const following = p.peek().word;
  if (following !== ',' && following !== 'FROM') return null;
  const { bareKeywordAliases } = p.grammar.queries;
  const allowed = bareKeywordAliases === 'any' || (bareKeywordAliases === 'unreserved' && p.atName());
  return allowed ? p.label() : null;
}

export function tableAlias(p: Cursor): Alias | null {
  const name = aliasName(p);
  return name && { name, columns: p.at('(') ? columnNames(p) : NONE };
}

/** DuckDB's `name: …`, before an item or a table. */
export function prefixAlias(p: Cursor): Identifier | null {
  if (
    !p.grammar.queries.hasPrefixAliases ||
    p.peek().word !== ':' ||
    !(p.atName() || p.token.type === 'string')
  )
    return null;
  const name = p.identifier(p.next());
  p.next();
  return name;
}
