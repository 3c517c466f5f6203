// The arguments and clauses of the SQL/JSON functions.
import { construct, subquery, Template } from '../build.js';
import type { Expr } from '../tree.js';
import type { Cursor } from './cursor.js';
import { expression } from './expression.js';
import { parseQuery, startsQuery } from './query.js';
import { builtinType } from './table-function.js';

const BEHAVIOURS = ['NULL', 'ABSENT', 'ERROR', 'TRUE', 'FALSE', 'UNKNOWN'];

export const atJsonFormat = (p: Cursor): boolean =>
  p.atPair('FORMAT', 'JSON') && p.grammar.calls.hasJsonConstructors;

/** ` FORMAT JSON`, with any encoding, or nothing. */
export function jsonFormat(p: Cursor): string {
  if (!atJsonFormat(p)) return '';
  p.acceptPair('FORMAT', 'JSON');
  return ` FORMAT JSON${p.accept('ENCODING') ? ` ENCODING ${p.quote(p.name())}` : ''}`;
}

/** An expression, which may be said to hold JSON text. */
export function jsonValue(p: Cursor): Expr {
  const value = expression(p);
  const format = jsonFormat(p);
  return format ? construct('special', ['', format], [value], value.start) : value;
}

/** What comes before the clauses of the function `name`. The cursor is after its `(`. */
export function jsonArguments(p: Cursor, name: string): Template {
  const args = new Template();
  if (p.at('RETURNING')) return args;
  if (name === 'json_array' && startsQuery(p) && !(p.at('(') && p.afterBrackets().word === ')')) {
    const { start } = p.token;
    return args.operand(subquery('argument', parseQuery(p), start)).text(jsonFormat(p));
  }
  const separators = name.startsWith('json_object') ? [',', ':', 'VALUE'] : [','];
  args.operand(jsonValue(p));
  for (let word = p.acceptAny(...separators); word; word = p.acceptAny(...separators))
    args.text(word === ',' ? ', ' : ` ${word} `).operand(jsonValue(p));
  return args;
}

/** ` WITH UNIQUE KEYS`, its opposite, or nothing. */
export function uniqueKeys(p: Cursor): string {
  if (p.peek().word !== 'UNIQUE' || !(p.at('WITH') || p.at('WITHOUT'))) return '';
  const { word } = p.next();
  p.next();
  p.accept('KEYS');
  return ` ${word} UNIQUE KEYS`;
}

/** `PASSING x AS name`, `NULL ON EMPTY`, `DEFAULT x ON ERROR`, `RETURNING type`, `WITH WRAPPER`… */
export function jsonBehaviours(p: Cursor, clause: Template): void {
  for (;;) {
    const words = jsonFormat(p) || uniqueKeys(p);
    if (words) clause.text(words);
    else if (p.grammar.calls.hasJsonConstructors && p.accept('PASSING')) passing(p, clause.text(' PASSING '));
    else if (p.accept('RETURNING')) clause.text(` RETURNING ${builtinType(p)}`);
    else if (p.at('WITH') || p.at('WITHOUT')) clause.text(` ${p.next().word} ${wrapper(p)}`);
    else if (p.at('KEEP') || p.at('OMIT')) {
      clause.text(` ${p.next().word} ${p.expectAny('QUOTES')}`);
      if (p.acceptPair('ON', 'SCALAR')) p.expect('STRING');
    } else {
      if (p.accept('DEFAULT')) clause.text(' DEFAULT ').operand(expression(p));
      else if (p.accept('EMPTY')) clause.text(` EMPTY ${p.acceptAny('ARRAY', 'OBJECT') || 'ARRAY'}`);
      else if (BEHAVIOURS.includes(p.token.word)) clause.text(` ${p.next().word}`);
      else return;
      clause.text(` ${p.expectAny('ON')} ${p.expectAny('EMPTY', 'ERROR', 'NULL')}`);
    }
  }
}

function passing(p: Cursor, clause: Template): void {
  do clause.operand(jsonValue(p)).text(` ${p.expectAny('AS')} ${p.quote(p.label())}`);
  while (p.accept(',') && clause.text(', '));
}

const wrapper = (p: Cursor): string =>
  [p.acceptAny('CONDITIONAL', 'UNCONDITIONAL'), p.acceptAny('ARRAY'), p.expectAny('WRAPPER')]
    .filter(Boolean)
    .join(' ');
