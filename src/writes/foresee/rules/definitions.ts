// Three engines state checks, and what an index is on, only in the SQL that would create them.
import { roughTokens } from '../../../engines/column-definitions.js';

type Syntax = Parameters<typeof roughTokens>[1];

interface Bracket {
  /** The word before it, in capitals. */
  readonly after: string;
  readonly depth: number;
  readonly inside: string;
  /** What its own commas divide. */
  readonly parts: readonly string[];
  readonly rest: string;
}

/** Each pair of round brackets, in the order that they close. Comments are left out. */
export function bracketsOf(sql: string, syntax: Syntax): Bracket[] {
  const tokens = roughTokens(sql, syntax);
  const textOf = (from: number, to: number): string =>
    tokens
      .slice(from, to)
      .map(({ 0: text, index }, place) => {
        const previous = place > 0 ? tokens[from + place - 1] : undefined;
        return previous && previous.index + previous[0].length < index ? ` ${text}` : text;
      })
      .join('');
  const open: number[][] = [];
  const brackets: Bracket[] = [];
  for (const [position, { 0: text, index }] of tokens.entries()) {
    if (text === '(' || text === '[') open.push([position]);
    else if (text === ',') open.at(-1)?.push(position);
    else if (text === ')' || text === ']') {
      const marks = open.pop() ?? [];
      const [start = 0] = marks;
      brackets.push({
        after: tokens[start - 1]?.[0].toUpperCase() ?? '',
        depth: open.length,
        inside: textOf(start + 1, position),
        parts: marks.map((mark, place) => textOf(mark + 1, marks[place + 1] ?? position)),
        rest: open.length === 0 ? textOf(position + 1, tokens.length) : sql.slice(index + 1, index + 40),
      });
    }
  }
  return brackets;
}

/** The conditions of a CREATE TABLE's checks. */
export const checksIn = (sql: string, syntax: Syntax): string[] =>
  bracketsOf(sql, syntax)
    .filter(
      ({ after, depth, rest }) => after === 'CHECK' && depth === 1 && !/^[\s/*!\d]*NOT ENFORCED/i.test(rest),
    )
    .map(({ inside }) => inside);

/** What a CREATE INDEX is on, and its condition. */
export function indexIn(sql: string, syntax: Syntax): { terms: string[]; where: string | null } {
  const { parts = [], rest = '' } = bracketsOf(sql, syntax).find(({ depth }) => depth === 0) ?? {};
  return {
    terms: parts.map((term) => term.replace(/ (?:ASC|DESC)$/i, '')),
    where: /^WHERE\b(.+?);?$/is.exec(rest)?.[1] ?? null,
  };
}
