// SQLite and DuckDB state a column's collation, and SQLite its formula, only in the table's stored SQL.

const QUOTED = /'(?:[^']|'')*'|"(?:[^"]|"")*"|--[^\n]*|\/\*.*?(?:\*\/|$)/.source;
const TOKEN = {
  duckdb: new RegExp(`${QUOTED}|[\\w$\\x80-\\uffff]+|\\S`, 'gs'),
  mysql: /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|--\s[^\n]*|\/\*.*?(?:\*\/|$)|[\w$\x80-\uffff]+|\S/gs,
  sqlite: new RegExp(`${QUOTED}|\`(?:[^\`]|\`\`)*\`|\\[[^\\]]*\\]|[\\w$\\x80-\\uffff]+|\\S`, 'gs'),
};

type Token = RegExpExecArray;

/** Splits any statement into words, quoted runs and marks, leaving out comments. */
export const roughTokens = (sql: string, dialect: keyof typeof TOKEN): Token[] =>
  [...sql.matchAll(TOKEN[dialect])].filter(([text]) => !/^(?:--|\/\*)/.test(text));

export interface ColumnDefinition {
  collation?: string;
  expression?: string;
}

/** What a CREATE TABLE says of each column, in order. */
export function columnDefinitions(sql: string, dialect: keyof typeof TOKEN): ColumnDefinition[] {
  if (!/collate|\bas\b/i.test(sql)) return [];
  const tokens = roughTokens(sql, dialect);
  let current: ColumnDefinition = {};
  const definitions = [current];
  let depth = 0;
  let formulaStart: number | null = null;
  for (const [position, { 0: text, index }] of tokens.entries()) {
    const previous = tokens[position - 1]?.[0].toUpperCase();
    if (text === '(' || text === '[' || text === '{') {
      if (++depth === 2 && previous === 'AS') formulaStart = index + 1;
    } else if (text === ')' || text === ']' || text === '}') {
      if (--depth === 1 && formulaStart !== null) {
        current.expression = sql.slice(formulaStart, index);
        formulaStart = null;
      }
    } else if (depth === 1 && text === ',') {
      current = {};
      definitions.push(current);
    } else if (depth === 1 && previous === 'COLLATE') {
      const [, chained = ''] = /^((?:\.\w+)*)/.exec(sql.slice(index + text.length)) ?? [];
      current.collation = (text.replace(/^["'`[]|["'`\]]$/g, '') + chained).toLowerCase();
    }
  }
  return definitions;
}
