import type { Json } from '../../common/json.js';
import { textOf } from '../importing/loose.js';
import { type Edit, edited, tokensOf } from '../sql/tokens.js';
import { ModelError } from '../typed/model-error.js';
import { TEMPLATED } from './read-cube-file.js';

const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|(\r\n|[\s\S]))/gi;
const LETTERS: Readonly<Record<string, string>> = {
  n: '\n',
  r: '\r',
  t: '\t',
  b: '\b',
  f: '\f',
  v: '\v',
  0: '\0',
  '\n': '',
  '\r\n': '',
};
// Escaped braces are hidden as these while the references are sought.
const [OPEN, CLOSE] = ['\uE000', '\uE001'];

/** Cube puts each text into a JavaScript template, so `\{` is `{`, `\\` is `\`, and `\d` is only `d`. */
export function unescaped(text: string, open = '{', close = '}'): string {
  return text.replace(ESCAPE, (_escape, byte?: string, unit?: string, other = '') => {
    const code = byte ?? unit;
    if (code) return String.fromCharCode(Number.parseInt(code, 16));
    return other === '{' ? open : other === '}' ? close : (LETTERS[other] ?? other);
  });
}

export interface Place {
  readonly beforeDot: boolean;
  /** After `FROM` or `JOIN`. */
  readonly isSource: boolean;
}

/** A cube's SQL, with what `replace` gives for each `{reference}` or `${reference}`. Throws `ModelError`. */
export function cubeSql(
  written: Json | undefined,
  replace: (reference: string, place: Place) => string,
): string {
  const text = unescaped(textOf(written), OPEN, CLOSE);
  if (text.includes(TEMPLATED)) throw new ModelError('Jinja writes part of its SQL');
  const tokens = text.includes('{') ? tokensOf(text) : [];
  const edits: Edit[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const [before, token] = [tokens[at - 1], tokens[at]];
    const close = token?.word === '{' ? tokens[token.close] : undefined;
    if (!token || !close) continue;
    const hasDollar = text[token.start - 1] === '$';
    const reference = text.slice(token.end, close.start).trim();
    const lead = (hasDollar ? tokens[at - 2] : before)?.word;
    const place = { beforeDot: text[close.end] === '.', isSource: lead === 'FROM' || lead === 'JOIN' };
    // It stands for the filters of the query in hand, and Cube writes `1 = 1` where there are none.
    const sql = /^FILTER_(?:PARAMS|GROUP)\b/.test(reference) ? '1 = 1' : replace(reference, place);
    edits.push({ start: token.start - Number(hasDollar), end: close.end, text: sql });
    at = token.close;
  }
  return edited(text, edits).replaceAll(OPEN, '{').replaceAll(CLOSE, '}');
}
