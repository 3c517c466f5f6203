// `information_schema` leaves out the keys of tables on which a role has no grant. InnoDB's own lists have them all.
import type { TableName } from '../../../sql/catalog.js';
import { quoteString } from '../../../sql/print/quote.js';
import { type Ask, keysOf, type SchemaQueries, triggersOf } from './schema-queries.js';

const text = (value: string): string => quoteString(value, 'mysql');

const HAS_PROCESS = /^GRANT (?:ALL PRIVILEGES|[A-Z_, ]*\bPROCESS\b[A-Z_, ]*) ON \*\.\* TO /;

/** InnoDB names a table `schema/name`. MariaDB spells both parts as it would a file's name. */
function partsOf(column: string, isMariadb: boolean): [schema: string, name: string] {
  const plain = (part: string): string =>
    `CONVERT(${isMariadb ? `CONVERT(CAST(${part} AS BINARY) USING filename)` : part} USING utf8mb4)`;
  return [
    plain(`substring_index(${column}, '/', 1)`),
    plain(`substring(${column}, locate('/', ${column}) + 1)`),
  ];
}

function keysQuery({ schema, name }: TableName, isMariadb: boolean): string {
  const list = `information_schema.${isMariadb ? 'innodb_sys_foreign' : 'innodb_foreign'}`;
  const [parentSchema, parentName] = partsOf('f.ref_name', isMariadb);
  const same = (part: string, wanted: string): string =>
    `if(@@lower_case_table_names, lower(${part}) = lower(${text(wanted)}), CAST(${part} AS BINARY) = CAST(${text(wanted)} AS BINARY))`;
  // The type's bits are, from the lowest: CASCADE and SET NULL on a delete, then the same on an update.
  return `SELECT f.id, ${partsOf('f.for_name', isMariadb).join(', ')}, c.for_col_name, c.ref_col_name,
      CASE WHEN f.type & 1 THEN 'deletes' WHEN f.type & 2 THEN 'changes' END, f.type & 12 <> 0, 1
    FROM ${list} f JOIN ${list}_cols c ON CAST(c.id AS BINARY) = CAST(f.id AS BINARY)
    WHERE ${same(parentSchema, schema)} AND ${same(parentName, name)} ORDER BY f.id, c.pos`;
}

async function columnsIn(
  ask: Ask,
  view: string,
  { schema, name }: TableName,
  condition: string,
): Promise<string[]> {
  const rows = await ask(
    `SELECT lower(column_name) FROM information_schema.${view}
     WHERE table_schema = ${text(schema)} AND table_name = ${text(name)} AND ${condition}`,
  );
  return rows.map(([column]) => String(column));
}

export const MYSQL_QUERIES: SchemaQueries = {
  privilege: {
    grant: 'PROCESS ON *.*',
    // Trying would end the transaction. Unlike `information_schema`, this includes what comes through a role.
    isHeld: async (ask) => (await ask('SHOW GRANTS')).some(([grant]) => HAS_PROCESS.test(String(grant))),
    async referable(ask, table) {
      const indexed = await columnsIn(ask, 'statistics', table, 'column_name IS NOT NULL');
      return indexed.length > 0 ? indexed : null;
    },
  },
  async keysTo(ask, table, { mariadb = false }) {
    const keys = keysOf(await ask(keysQuery(table, mariadb)));
    for (const [index, key] of keys.entries()) {
      if (key.onDelete === null && !key.changesOnUpdate) continue;
      const readable = await columnsIn(ask, 'columns', key.child, "privileges LIKE '%select%'");
      keys[index] = {
        ...key,
        isReadable: key.columns.every((name) => readable.includes(name.toLowerCase())),
      };
    }
    return keys;
  },
  hidesTriggers: ({ mariadb }) => !mariadb,
  triggersOn: async (ask, { schema, name }) =>
    triggersOf(
      await ask(
        `SELECT trigger_name, event_manipulation FROM information_schema.triggers
         WHERE event_object_schema = ${text(schema)} AND event_object_table = ${text(name)} ORDER BY 1`,
      ),
    ),
};
