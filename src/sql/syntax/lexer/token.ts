export interface Token {
  readonly type: 'word' | 'quoted' | 'string' | 'number' | 'hex' | 'bits' | 'symbol' | 'end';
  /** A word or number as written; a quoted name or string, unescaped. */
  readonly text: string;
  /** What the grammar matches on: a symbol, or an ASCII word in upper case. Otherwise `''`. */
  readonly word: string;
  readonly start: number;
  readonly end: number;
  /** For an opening bracket, the index of the token that closes it. Otherwise -1. */
  close: number;
}

export const token = (
  type: Token['type'],
  text: string,
  word: string,
  start: number,
  end: number,
): Token => ({ type, text, word, start, end, close: -1 });

export const isDigit = (code: number): boolean => code >= 48 && code <= 57;

export const isNameStart = (code: number): boolean =>
  (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || code >= 128;

/** Matches a sticky pattern at an offset. */
export function matchAt(pattern: RegExp, sql: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(sql);
}
