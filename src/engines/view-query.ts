import { roughTokens } from './column-definitions.js';

/** The query of a CREATE VIEW, which is how SQLite and DuckDB store a view. */
export function viewQuery(statement: string, dialect: Parameters<typeof roughTokens>[1]): string {
  const tokens = roughTokens(statement, dialect);
  // AS is reserved, so a name before the query can hold it only in quotes.
  const first = tokens[tokens.findIndex(([text]) => text.toUpperCase() === 'AS') + 1];
  const last = tokens.findLast(([text]) => text !== ';');
  return first && last ? statement.slice(first.index, last.index + last[0].length) : '';
}
