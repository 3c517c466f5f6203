import { keysOf } from '../../../sql/catalog.js';
import { quoteName, quoteString } from '../../../sql/print/quote.js';
import { checksIn, indexIn } from './definitions.js';
import { catalogKeys, checkRule, columnsIn, NO_RULES, type ReadRules } from './table-rules.js';

export const duckdbRules: ReadRules = async (ask, table, catalog) => {
  const own = `database_name = current_database() AND schema_name = ${quoteString(table.schema, 'duckdb')} AND table_name = ${quoteString(table.name, 'duckdb')}`;
  const [[definition] = []] = await ask(`SELECT sql FROM system.main.duckdb_tables() WHERE ${own}`);
  const indexes = await ask(`SELECT sql FROM system.main.duckdb_indexes() WHERE ${own} AND is_unique`);
  const isLoose = (name: string): boolean =>
    table.columns.some((column) => column.name === name && column.type.comparesLoosely);
  // An index compares bytes, whatever its column's collation.
  const plain = keysOf(table).map((key) =>
    key.map((name) => (isLoose(name) ? `encode(${quoteName(name, 'duckdb')})` : quoteName(name, 'duckdb'))),
  );
  const computed = indexes
    .map(([sql]) => indexIn(String(sql), 'duckdb').terms)
    .filter((terms) => terms.some((term) => term.includes('(')) && !columnsIn(table, ...terms).some(isLoose));
  return {
    ...NO_RULES,
    checks: checksIn(String(definition), 'duckdb').map((condition) => checkRule(table, condition)),
    uniques: [...plain, ...computed].map((terms) => ({ terms, where: null, judged: 'statement' })),
    keys: catalogKeys(table, catalog),
  };
};
