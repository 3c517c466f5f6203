import { groupBy } from '../../../common/collections.js';
import { quoteName, quoteString } from '../../../sql/print/quote.js';
import { SCHEMA_QUERIES } from '../../target/schema/index.js';
import { checksIn, indexIn } from './definitions.js';
import { catalogKeys, checkRule, NO_RULES, type ReadRules, type UniqueRule } from './table-rules.js';

const quoted = (name: unknown): string => quoteName(String(name), 'sqlite');

export const sqliteRules: ReadRules = async (ask, table, catalog) => {
  const name = quoteString(table.name, 'sqlite');
  const stored = await ask(
    `SELECT type, name, sql FROM sqlite_schema WHERE tbl_name = ${name} COLLATE NOCASE OR sql LIKE '%deferred%'`,
  );
  const sqlOf = (type: string, wanted: string): string =>
    String(stored.find((row) => row[0] === type && row[1] === wanted)?.[2] ?? '');
  const indexed = await ask(
    `SELECT list.name, info.name, info.coll, list.origin FROM pragma_index_list(${name}) list, pragma_index_xinfo(list.name) info
     WHERE list."unique" AND info.key ORDER BY list.seq DESC, info.seqno`,
  );
  const uniques = [...groupBy(indexed, ([index]) => String(index))].map(([index, rows]): UniqueRule => {
    const { terms, where } = indexIn(sqlOf('index', index), 'sqlite');
    return {
      terms: rows.map(([, column, collation], position) =>
        column === null ? `(${terms[position]})` : `${quoted(column)} COLLATE ${quoted(collation)}`,
      ),
      where,
      judged: 'row',
    };
  });
  // The rowid has no index of its own.
  const [rowid] = table.primaryKey;
  if (rowid && !indexed.some(([, , , origin]) => origin === 'pk'))
    uniques.push({ terms: [quoted(rowid)], where: null, judged: 'row' });
  const triggers = await SCHEMA_QUERIES.sqlite.triggersOn(ask, table);
  return {
    ...NO_RULES,
    checks: checksIn(sqlOf('table', table.name), 'sqlite').map((condition) => checkRule(table, condition)),
    uniques,
    // To take a key for deferred can only miss a conflict.
    keys: catalogKeys(table, catalog).map((key) => ({
      ...key,
      isDeferred: /\bdeferred\b/i.test(sqlOf('table', key.child.name)),
    })),
    triggers: triggers.map(({ name, on }) => {
      const sql = sqlOf('trigger', name);
      const start = sql.search(/\bbegin\b/i);
      return { on, isBefore: !/\bafter\b/i.test(sql.slice(0, start)), body: sql.slice(start) };
    }),
  };
};
