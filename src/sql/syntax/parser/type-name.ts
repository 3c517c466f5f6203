import type { TypeName } from '../tree.js';
import { isBuiltinInQuotes, isBuiltinType } from './builtin-types.js';
import type { Cursor } from './cursor.js';

/** PostgreSQL types whose values are looked up in the catalog. */
const CATALOG_TYPE =
  /^_?(reg(class|collation|config|database|dictionary|namespace|oper|operator|proc|procedure|role|type)|aclitem)$/;

const SECOND_WORDS = new Map([
  ['DOUBLE', ['PRECISION']],
  ['CHARACTER', ['VARYING']],
  ['CHAR', ['VARYING']],
  ['NCHAR', ['VARYING']],
  ['BIT', ['VARYING']],
  ['NATIONAL', ['CHARACTER', 'CHAR']],
  ['SIGNED', ['INTEGER', 'INT']],
  ['UNSIGNED', ['INTEGER', 'INT']],
]);

export function typeName(p: Cursor): TypeName {
  const outer = p.descend();
  if (
    p.grammar.types.mayBeQualifiedByCatalog &&
    p.atPair('PG_CATALOG', '.') &&
    isBuiltinType(p, p.peek(2).word.toLowerCase())
  )
    p.acceptPair('PG_CATALOG', '.');
  const { type, word } = p.token;
  const namesBuiltin = type === 'word' && word !== '' && isBuiltinType(p, word.toLowerCase());
  const isBuiltin = namesBuiltin && p.peek().word !== '.';
  // DuckDB reads some of these as a schema, and others as a cast and then a field.
  if (namesBuiltin && !isBuiltin && p.grammar.types.misreadsDotAfterName)
    p.unsupported("A dot after a type's name", 'Put the cast in parentheses, or quote the schema.');
  const base = p.grammar.types.membersInAngleBrackets
    ? angleBracketType(p)
    : isBuiltin
      ? builtinType(p)
      : userType(p);
  const bounds = p.grammar.types.hasArrayBounds ? arrayBounds(p) : '';
  p.ascend(outer);
  return bounds === '' ? base : { name: base.name, sql: base.sql + bounds, builtin: base.builtin };
}

function builtinType(p: Cursor): TypeName {
  if (p.grammar.types.areAnyRunOfNames && !p.atName()) p.fail('a type');
  const first = p.next();
  let name = first.text;
  if (p.grammar.types.areAnyRunOfNames) while (p.atName()) name += ` ${p.expectWord('a type')}`;
  while (SECOND_WORDS.get(p.peek(-1).word)?.includes(p.token.word)) name += ` ${p.next().text}`;
  const members: TypeName[] = [];
  let sql = name;
  if (first.word === 'INTERVAL') sql += intervalFields(p);
  if (p.at('(')) sql += `(${p.parenthesized(() => modifier(p, first.word, members)).join(', ')})`;
  if (p.atPair('WITH', 'TIME') || p.atPair('WITHOUT', 'TIME')) {
    const zone = ` ${p.next().word} ${p.next().word} ${p.expectAny('ZONE')}`;
    name += zone;
    sql += zone;
  }
  if (p.grammar.types.hasLocalTimeZone && p.acceptPair('WITH', 'LOCAL'))
    sql += ` WITH LOCAL ${p.expectAny('TIME')} ${p.expectAny('ZONE')}`;
  if (p.grammar.types.takeAttributes) sql += attributes(p);
  return { name: name.toLowerCase(), sql, builtin: members.every((member) => member.builtin) };
}

/** One item in a type's parentheses: a length, an enum's label, a member type or a named field. */
function modifier(p: Cursor, owner: string, members: TypeName[]): string {
  if (p.token.type === 'number') return p.next().text;
  if (p.accept('-')) return `-${p.expectType('number')}`;
  if (p.token.type === 'string') return p.quoteString(p.next().text);
  if (!p.grammar.types.membersInParentheses) p.fail('a number');
  const field = ['STRUCT', 'ROW', 'UNION', 'OBJECT'].includes(owner) ? `${p.quote(p.label())} ` : '';
  const member = typeName(p);
  members.push(member);
  return field + member.sql;
}

function attributes(p: Cursor): string {
  let sql = p.accept('UNSIGNED') ? ' UNSIGNED' : '';
  if (p.acceptPair('CHARACTER', 'SET') || p.accept('CHARSET'))
    sql += ` CHARACTER SET ${p.expectWord('a character set')}`;
  if (p.at('ASCII') || p.at('UNICODE')) sql += ` ${p.next().word}`;
  if (p.accept('BINARY')) sql += ' BINARY';
  return p.accept('COLLATE') ? `${sql} COLLATE ${p.quote(p.label())}` : sql;
}

function userType(p: Cursor): TypeName {
  if (!p.atName()) p.fail('a type');
  let last = p.name();
  const builtin = last.quote !== '' && !p.at('.') && isBuiltinInQuotes(p, last.key);
  let sql = p.quote(last);
  while (p.accept('.')) {
    last = p.label();
    sql += `.${p.quote(last)}`;
  }
  if (p.grammar.types.hasCatalogTypes && CATALOG_TYPE.test(last.name))
    p.unsupported(`The type ${last.name}, which reads the catalog,`, 'Use text.', last.start);
  if (p.at('(')) sql += `(${p.parenthesized(() => p.expectType('number')).join(', ')})`;
  return { name: last.name.toLowerCase(), sql, builtin };
}

function arrayBounds(p: Cursor): string {
  if (p.accept('ARRAY') && !p.at('[')) return '[]';
  let bounds = '';
  while (p.accept('[')) bounds += `[${p.at(']') ? '' : p.expectType('number')}${p.expectAny(']')}`;
  return bounds;
}

/** ` DAY`, ` DAY TO SECOND(3)`, or nothing. */
export function intervalFields(p: Cursor): string {
  const units = p.spec.vocabulary.intervalUnits;
  if (!units.has(p.token.word)) return '';
  let fields = ` ${p.next().word}`;
  if (p.at('TO') && units.has(p.peek().word)) fields += ` ${p.next().word} ${p.next().word}`;
  if (p.grammar.types.secondsTakePrecision && fields.endsWith('SECOND') && p.accept('('))
    fields += `(${p.expectType('number')}${p.expectAny(')')}`;
  return fields;
}

/** Its members are in angle brackets, and the lexer reads two closing ones as a shift. */
function angleBracketType(p: Cursor): TypeName {
  const name = p.token.word.toLowerCase();
  if (!isBuiltinType(p, name)) p.fail('a type');
  let sql = '';
  let open = 0;
  do {
    const { word, type } = p.token;
    if (word === '<') open++;
    else if (word === '>' || word === '>>') open -= word.length;
    else if (type !== 'word' && type !== 'quoted' && type !== 'number' && !['(', ')', ','].includes(word))
      p.fail('a type');
    const isName = type === 'quoted' || (type === 'word' && !isBuiltinType(p, word.toLowerCase()));
    sql += `${/[\w`,]$/.test(sql.slice(-1)) && type !== 'symbol' ? ' ' : ''}${isName ? p.quote(p.label()) : p.next().text}`;
  } while (open > 0 || (p.at('<') && /^(ARRAY|STRUCT|RANGE)$/i.test(sql)));
  if (!sql.endsWith('>') && p.at('(')) sql += `(${p.parenthesized(() => p.expectType('number')).join(', ')})`;
  return { name, sql, builtin: true };
}
