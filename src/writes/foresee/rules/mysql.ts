import { keysOf } from '../../../sql/catalog.js';
import { quoteName, quoteString } from '../../../sql/print/quote.js';
import { sameTable } from '../../declarations/bound-write.js';
import { quoteTable } from '../../target/given.js';
import { MYSQL_QUERIES } from '../../target/schema/mysql.js';
import { checksIn } from './definitions.js';
import {
  catalogKeys,
  checkRule,
  type KeyRule,
  NO_RULES,
  type ReadKeys,
  type ReadRules,
} from './table-rules.js';

const text = (value: string): string => quoteString(value, 'mysql');

/** It needs PROCESS. Only InnoDB's own list tells a role with few grants which keys refer to a table, and which of them cascade. */
export const mysqlKeys: ReadKeys = async (ask, table, catalog) => {
  const visible = catalogKeys(table, catalog);
  const referring = (await MYSQL_QUERIES.keysTo(ask, table, catalog)).map(
    ({ child, columns, referencedColumns, onDelete, changesOnUpdate }): KeyRule => ({
      child,
      columns,
      parent: { schema: table.schema, name: table.name },
      parentColumns: referencedColumns,
      where: null,
      isDeferred: false,
      holdsDelete: onDelete === null,
      holdsUpdate: !changesOnUpdate,
    }),
  );
  return [...visible.filter(({ parent }) => !sameTable(parent, table)), ...referring];
};

export const mysqlRules: ReadRules = async (ask, table, catalog) => {
  // `information_schema` hides checks from a role with grants on single tables.
  const [[, definition] = []] = await ask(`SHOW CREATE TABLE ${quoteTable(table, 'mysql')}`);
  const [[checksKeys, checksConditions] = []] = await ask(
    `SELECT @@foreign_key_checks, ${catalog.mariadb ? '@@check_constraint_checks' : '1'}`,
  );
  const triggers = await ask(
    `SELECT event_manipulation, action_timing, action_statement FROM information_schema.triggers
     WHERE event_object_schema = ${text(table.schema)} AND event_object_table = ${text(table.name)}`,
  );
  const keys = (await MYSQL_QUERIES.privilege?.isHeld(ask))
    ? await mysqlKeys(ask, table, catalog)
    : catalogKeys(table, catalog);
  const conditions = Number(checksConditions) ? checksIn(String(definition), 'mysql') : [];
  return {
    ...NO_RULES,
    checks: conditions.map((condition) => checkRule(table, condition)),
    // An index on a prefix is judged by whole values, which can only miss a duplicate.
    uniques: keysOf(table).map((key) => ({
      terms: key.map((name) => quoteName(name, 'mysql')),
      where: null,
      judged: 'row',
    })),
    keys: Number(checksKeys) ? keys : [],
    triggers: triggers.map(([verb, timing, body]) => ({
      on: verb === 'INSERT' ? 'create' : verb === 'UPDATE' ? 'update' : 'delete',
      isBefore: timing === 'BEFORE',
      body: body ? String(body) : null,
    })),
  };
};
