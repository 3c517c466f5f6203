import type { Dialect } from '../../sql/dialect.js';
import { dialectSpec } from '../../sql/dialects/index.js';
import type { Token } from '../../sql/syntax/lexer/token.js';
import { tokenize } from '../../sql/syntax/lexer/tokenize.js';
import { SqlSyntaxError } from '../../sql/syntax/syntax-error.js';
import { ModelError } from '../typed/model-error.js';

const BROADEST_FIRST: readonly Dialect[] = ['duckdb', 'postgres', 'snowflake', 'bigquery', 'mysql', 'sqlite'];

/**
 * What `read` gives for `dialect`. A source does not say which warehouse it was written for, so with no dialect
 * the first that can read the text counts. Throws `ModelError`.
 */
export function inDialect<T>(dialect: Dialect | null, text: string, read: (dialect: Dialect) => T): T {
  let first: SqlSyntaxError | undefined;
  for (const each of dialect ? [dialect] : BROADEST_FIRST) {
    try {
      return read(each);
    } catch (error) {
      if (!(error instanceof SqlSyntaxError)) throw error;
      first ??= error;
    }
  }
  const shown = text.length > 120 ? `${text.slice(0, 120)}…` : text;
  throw new ModelError(`${shown.trim()} does not parse: ${first?.message.replace(/\.$/, '')}`);
}

/** Without the token for the end. */
export const tokensOf = (text: string, dialect: Dialect | null = null): Token[] =>
  inDialect(dialect, text, (each) => tokenize(text, dialectSpec(each).lexical).slice(0, -1));

export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** `edits` must not overlap. */
export function edited(text: string, edits: readonly Edit[]): string {
  let [result, copied] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}

/** A line comment would swallow whatever is written after it. Text that cannot be read is left as it is. */
export function withoutComments(text: string): string {
  const tokens = text.includes('--') ? orNull(() => tokensOf(text)) : null;
  if (!tokens) return text.trim();
  const gaps = [...tokens, { start: text.length }].map(({ start: end }, index) => ({
    start: tokens[index - 1]?.end ?? 0,
    end,
    text: ' ',
  }));
  return edited(
    text,
    gaps.filter(({ start, end }) => text.slice(start, end).includes('--')),
  ).trim();
}

/** Whether a word processor's quotes or dashes stand outside its strings. */
export function isTypeset(text: string): boolean {
  const typeset = /[‘’“”–—−]/;
  if (!typeset.test(text)) return false;
  const tokens = orNull(() => tokensOf(text));
  return tokens?.some(({ type, text }) => type === 'word' && typeset.test(text)) ?? true;
}

/** Null in place of a `ModelError`. */
export function orNull<T>(work: () => T): T | null {
  try {
    return work();
  } catch (error) {
    if (error instanceof ModelError) return null;
    throw error;
  }
}
