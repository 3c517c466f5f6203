// Literals that take more than one token.
import { cast, construct, literal, Template } from '../build.js';
import type { Expr, Literal } from '../tree.js';
import { isBuiltinType } from './builtin-types.js';
import type { Cursor } from './cursor.js';
import { expression } from './expression.js';
import { primary } from './primary.js';
import { intervalFields, typeName } from './type-name.js';

const CHARACTER_SET =
  /^_(UTF(8|8MB[34]|16|16LE|32)|UCS2|LATIN[1257]|CP(125[0167]|85[02]|866|932)|ASCII|BINARY|BIG5|GBK|SJIS|KOI8[RU])$/;

export function stringLiteral(p: Cursor): Literal {
  const { start } = p.token;
  let value = p.expectType('string');
  while (p.grammar.literals.joinsAdjacentStrings && p.token.type === 'string') value += p.next().text;
  return literal('string', value, start);
}

/** `DATE '…'`, `N'…'` or `_utf8mb4'…'`; null if the word at the cursor starts none. */
export function prefixedLiteral(p: Cursor): Expr | null {
  const { word, start, end } = p.token;
  const following = p.peek();
  const { typesBeforeString } = p.grammar.literals;
  if (typesBeforeString === 'none') return null;
  if (following.type !== 'string' && following.type !== 'hex')
    return atLongTypeLiteral(p) ? typedLiteral(p) : null;
  if (
    (word === 'N' && following.start === end) ||
    (p.grammar.literals.hasCharacterSetPrefixes && CHARACTER_SET.test(word))
  ) {
    p.next();
    return construct(
      'special',
      [word === 'N' ? 'N' : `${word} `, ''],
      [withoutEscapeForm(p, primary(p))],
      start,
    );
  }
  if (typesBeforeString === 'date-and-time')
    return word === 'DATE' || word === 'TIME' || word === 'TIMESTAMP' ? typedLiteral(p) : null;

  return p.atName() && (typesBeforeString === 'any' || isBuiltinType(p, word.toLowerCase()))
    ? typedLiteral(p)
    : null;
}

/** PostgreSQL strings with a backslash print as `E'…'`, which cannot follow an `N`. */
function withoutEscapeForm(p: Cursor, text: Expr): Expr {
  if (!p.spec.printing.backslashMakesEscapeString || text.kind !== 'literal' || !text.value.includes('\\'))
    return text;
  return p.unsupported("A backslash in N'…'", 'Leave out the N.', text.start);
}

/** `timestamp(3) with time zone '…'`, `double precision '…'`. */
function atLongTypeLiteral(p: Cursor): boolean {
  if (p.grammar.literals.typesBeforeString !== 'any') return false;
  const following = p.peek().word;
  if (following === 'PRECISION' || following === 'VARYING') return p.peek(2).type === 'string';
  if (following === 'WITH' || following === 'WITHOUT') return p.peek(2).word === 'TIME';
  if (following !== '(' || p.peek(2).type !== 'number') return false;
  const after = p.afterBrackets(1);
  return (
    after.type === 'string' ||
    ((p.at('TIME') || p.at('TIMESTAMP')) && (after.word === 'WITH' || after.word === 'WITHOUT'))
  );
}

function typedLiteral(p: Cursor): Expr {
  const { start } = p.token;
  const type = typeName(p);
  p.refuseRawEscapes();
  return cast('literal', stringLiteral(p), type, start);
}

/** Null where `interval` is a column or a function. */
export function intervalLiteral(p: Cursor): Expr | null {
  const { start } = p.token;
  if (!startsInterval(p)) return null;
  p.next();
  p.refuseRawEscapes();
  const anyExpression = p.grammar.literals.intervalTakesExpression;
  const amount = anyExpression ? expression(p) : primary(p);
  const node = new Template();
  if (p.grammar.literals.intervalAmountNeedsParentheses && amount.kind !== 'literal')
    node.text('INTERVAL (').operand(amount).text(')');
  else node.text('INTERVAL ').operand(amount);
  const fields = intervalFields(p);
  if (fields === '' && anyExpression) p.fail('a unit of time, such as DAY');
  return node.text(fields).build('interval', start);
}

function startsInterval(p: Cursor): boolean {
  const { type, word } = p.peek();
  switch (p.grammar.literals.startsInterval) {
    case 'never':
      return false;
    case 'always':
      return true;
    case 'unless-call':
      return word !== '(' || !hasTopLevelComma(p);
    case 'before-amount':
      return (
        type === 'string' ||
        type === 'number' ||
        (word === '(' && p.spec.vocabulary.intervalUnits.has(p.afterBrackets(1).word))
      );
    case 'before-string':
      return type === 'string';
  }
}

/** Tells MySQL's function `INTERVAL(n, a, b)` from `INTERVAL (n) DAY`. */
function hasTopLevelComma(p: Cursor): boolean {
  const { close } = p.peek();
  for (let index = p.index + 2; index < close; index++) {
    const token = p.tokens[index];
    if (token?.word === ',') return true;
    index = Math.max(index, token?.close ?? index);
  }
  return false;
}
