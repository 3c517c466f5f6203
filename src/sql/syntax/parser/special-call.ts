import { cast, type Draft, listConstruct, Template } from '../build.js';
import type { Call, Expr } from '../tree.js';
import type { Cursor } from './cursor.js';
import { datePart } from './date-part.js';
import { expression, expressionAbove } from './expression.js';
import { jsonArguments } from './json.js';
import { typeName } from './type-name.js';

const SUBSTRING_WORDS = ['FROM', 'FOR', 'SIMILAR', 'ESCAPE'];

const specialName = (p: Cursor, node: Call): string =>
  !p.grammar.calls.hasKeywordArguments || node.qualifier.length > 0 || node.name.quote || node.args.length > 0
    ? ''
    : node.name.key.toLowerCase();

/** MySQL syntax that only looks like a call. The cursor is at its `(`. */
export function specialCall(p: Cursor, node: Draft<Call>): Expr | null {
  if (!p.grammar.calls.hasMatchAndConvert) return null;
  const name = specialName(p, node);
  if (name === 'match') return fullTextMatch(p, node.start);
  if (name !== 'convert') return null;
  p.expect('(');
  const operand = expression(p);
  if (p.accept('USING')) {
    const converted = new Template()
      .text('CONVERT(')
      .operand(operand)
      .text(` USING ${p.expectWord('a character set')}`);
    return converted.text(p.expectAny(')')).build('special', node.start);
  }
  p.expect(',');
  const type = typeName(p);
  p.expect(')');
  return cast('cast', operand, type, node.start);
}

function fullTextMatch(p: Cursor, start: number): Expr {
  const columns = listConstruct('special', 'MATCH (', p.parenthesized(expression), ')', start);
  const node = new Template()
    .operand(columns)
    .text(` ${p.expectAny('AGAINST')} ${p.expectAny('(')}`)
    .operand(expressionAbove(p, 'IN'));
  if (p.accept('IN'))
    node.text(
      ` IN ${p.acceptPair('NATURAL', 'LANGUAGE') ? 'NATURAL LANGUAGE' : p.expectAny('BOOLEAN')} ${p.expectAny('MODE')}`,
    );
  if (p.acceptPair('WITH', 'QUERY')) node.text(` WITH QUERY ${p.expectAny('EXPANSION')}`);
  return node.text(p.expectAny(')')).build('special', start);
}

/** Reads the arguments, if the function has a grammar of its own. The cursor is after its `(`. */
export function specialArguments(p: Cursor, node: Draft<Call>): boolean {
  const args = argumentsOf(p, specialName(p, node));
  if (!args) return false;
  node.args = args.operands;
  node.words = args.words;
  return true;
}

function argumentsOf(p: Cursor, name: string): Template | null {
  switch (name) {
    case 'extract':
      return extract(p);
    case 'date_part':
      return p.grammar.calls.datePartIsExtract && p.peek().word === 'FROM' ? extract(p) : null;
    case 'trim':
      return trim(p);
    case 'position':
      return separated(p, new Template().operand(expressionAbove(p, 'IN')), ['IN']);
    case 'substring':
    case 'substr':
    case 'mid':
      return separated(p, new Template().operand(subjectOfSubstring(p)), SUBSTRING_WORDS);
    case 'overlay':
      return separated(p, new Template().operand(expression(p)), ['PLACING', 'FROM', 'FOR']);
    case 'json':
    case 'json_array':
    case 'json_arrayagg':
    case 'json_exists':
    case 'json_object':
    case 'json_objectagg':
    case 'json_query':
    case 'json_serialize':
    case 'json_value':
      return p.grammar.calls.hasJsonConstructors ? jsonArguments(p, name) : null;
    default:
      return null;
  }
}

/** PostgreSQL's `SUBSTRING(a SIMILAR b …)` holds no `SIMILAR TO`. */
const subjectOfSubstring = (p: Cursor): Expr =>
  p.grammar.calls.substringTakesSimilar ? expressionAbove(p, 'IN') : expression(p);

function separated(p: Cursor, args: Template, separators: readonly string[]): Template {
  while (p.at(',') || separators.includes(p.token.word)) {
    const { word } = p.next();
    args.text(word === ',' ? ', ' : ` ${word} `).operand(expression(p));
  }
  return args;
}

function extract(p: Cursor): Template {
  p.refuseRawEscapes();
  const { type, text } = p.token;
  const part = type === 'string' || type === 'quoted' ? p.quoteString(p.next().text) : datePart(p);
  const separator = p.grammar.calls.datePartIsExtract && p.accept(',') ? 'FROM' : p.expectAny('FROM');
  const args = new Template()
    .text(`${type === 'word' && p.grammar.calls.extractKeepsSpelling ? text : part} ${separator} `)
    .operand(expression(p));
  if (p.grammar.calls.extractTakesTimeZone && p.acceptPair('AT', 'TIME'))
    args.text(` AT TIME ${p.expectAny('ZONE')} `).operand(expression(p));
  return args;
}

function trim(p: Cursor): Template {
  const args = new Template();
  const side = p.keywords.reserved.has('BOTH') ? p.acceptAny('BOTH', 'LEADING', 'TRAILING') : '';
  if (side) args.text(`${side} `);
  if (p.accept('FROM')) args.text('FROM ');
  return separated(p, args.operand(expression(p)), ['FROM']);
}
