import { quoteString } from '../../../sql/print/quote.js';
import { keysOf, type SchemaQueries, triggersOf } from './schema-queries.js';

const text = (value: string): string => quoteString(value, 'sqlite');

const NAMES_AND_COMMENTS = /"[^"]*"|'[^']*'|`[^`]*`|\[[^\]]*\]|--.*|\/\*[\s\S]*?\*\//g;

const verbOf = (definition: string): string =>
  /\b(INSERT|UPDATE|DELETE)\s+O[FN]\b/i.exec(definition.replace(NAMES_AND_COMMENTS, ' '))?.[1] ?? '';

export const SQLITE_QUERIES: SchemaQueries = {
  privilege: null,
  // A key may leave the primary key that it refers to unsaid.
  keysTo: async (ask, { name }) =>
    keysOf(
      await ask(`SELECT f.id, 'main', t.name, f."from",
          coalesce(f."to", (SELECT name FROM pragma_table_info(${text(name)}) WHERE pk = f.seq + 1), 'rowid'),
          CASE WHEN f.on_delete = 'CASCADE' THEN 'deletes' WHEN f.on_delete LIKE 'SET %' THEN 'changes' END,
          f.on_update NOT IN ('NO ACTION', 'RESTRICT'), 1
        FROM sqlite_schema t JOIN pragma_foreign_key_list(t.name) f
        WHERE t.type = 'table' AND f."table" = ${text(name)} COLLATE NOCASE ORDER BY t.name, f.id, f.seq`),
    ),
  async triggersOn(ask, { name }) {
    const rows = await ask(
      `SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = ${text(name)} COLLATE NOCASE ORDER BY 1`,
    );
    return triggersOf(rows.map(([trigger = null, definition]) => [trigger, verbOf(String(definition))]));
  },
};
