import { parse } from '../../sql/syntax/parse.js';
import type { Expr, Query } from '../../sql/syntax/tree.js';
import { treeOf } from './fragment.js';
import { nodesIn, tablesIn } from './nodes.js';
import { inDialect, orNull, tokensOf } from './tokens.js';

/** The tables and the possible columns that some SQL names. */
export interface Mentions {
  readonly tables: readonly string[];
  readonly names: readonly (readonly string[])[];
}

export const queryOf = (sql: string): Query | null =>
  orNull(() => inDialect(null, sql, (dialect) => parse(sql, dialect)));

/** Of an expression or a query. In text that is neither, every word may be a name. */
export function mentionsIn(sql: string): Mentions {
  const tree: Expr | Query | null = sql.trim() === '' ? null : (treeOf(sql) ?? queryOf(sql));
  if (!tree) return mentionsInWords(sql);
  const names = nodesIn(tree, 'column').map(({ parts }) => parts.map(({ name }) => name));
  return { tables: tablesIn(tree), names };
}

function mentionsInWords(sql: string): Mentions {
  const tokens =
    orNull(() => tokensOf(sql)) ?? orNull(() => tokensOf(sql.replace(/[^\p{L}\p{M}\w.]/gu, ' ')));
  const [names, tables]: [string[][], string[][]] = [[], []];
  for (const [index, { type, text }] of (tokens ?? []).entries()) {
    if (type !== 'word' && type !== 'quoted') continue;
    const before = tokens?.[index - 1]?.word;
    if (before === '.') names.at(-1)?.push(text);
    else names.push([text]);
    if (before === 'FROM' || before === 'JOIN') tables.push(names.at(-1) ?? []);
  }
  const isQuery = tokens?.some(({ word }) => word === 'SELECT');
  return { tables: isQuery ? tables.map((parts) => parts.slice(-2).join('.')) : [], names };
}
