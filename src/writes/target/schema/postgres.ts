import type { TableName } from '../../../sql/catalog.js';
import { quoteString } from '../../../sql/print/quote.js';
import { keysOf, type SchemaQueries, triggersOf } from './schema-queries.js';

const text = (value: string): string => quoteString(value, 'postgres');

// A write to a table reaches its partitions and heirs. A name is not cast to regclass, which needs a grant.
const family = ({ schema, name }: TableName): string => `WITH RECURSIVE
  named AS (SELECT c.oid AS id FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    WHERE n.nspname = ${text(schema)} AND c.relname = ${text(name)}),
  family AS (SELECT id FROM named UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN family ON inhparent = id)`;

// A cascade reaches rows that row-level security hides, and an heir's own column cannot be read from its table.
const IS_READABLE = `pg_catalog.has_schema_privilege(n.oid, 'USAGE')
  AND pg_catalog.has_column_privilege(c.oid, pair.own, 'SELECT') AND NOT pg_catalog.row_security_active(c.oid)
  AND EXISTS (SELECT FROM pg_catalog.pg_attribute JOIN named ON attrelid = id WHERE attname = theirs.attname)`;

// From version 15, a key to the whole table follows a row that moves.
const MOVING_COLUMNS = `CASE WHEN f.confrelid NOT IN (SELECT id FROM named)
    OR pg_catalog.current_setting('server_version_num')::int < 150000
  THEN (SELECT pg_catalog.json_agg(attname)::text FROM pg_catalog.pg_partitioned_table JOIN family ON partrelid = id
    JOIN pg_catalog.pg_attribute ON attrelid = id AND (attnum = ANY (partattrs::int2[]) OR partexprs IS NOT NULL)) END`;

const KEYS = `SELECT f.oid::text, n.nspname::text, c.relname::text, own.attname::text, theirs.attname::text,
    CASE WHEN f.confdeltype = 'c' THEN 'deletes' WHEN f.confdeltype IN ('n', 'd') THEN 'changes' END,
    (f.confupdtype IN ('c', 'n', 'd'))::int, (${IS_READABLE})::int, ${MOVING_COLUMNS}
  FROM pg_catalog.pg_constraint f
  JOIN pg_catalog.pg_class c ON c.oid = f.conrelid JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
  CROSS JOIN ROWS FROM (pg_catalog.unnest(f.conkey), pg_catalog.unnest(f.confkey)) pair (own, theirs)
  JOIN pg_catalog.pg_attribute own ON own.attrelid = f.conrelid AND own.attnum = pair.own
  JOIN pg_catalog.pg_attribute theirs ON theirs.attrelid = f.confrelid AND theirs.attnum = pair.theirs
  WHERE f.contype = 'f' AND f.confrelid IN (SELECT id FROM family) AND NOT EXISTS
    (SELECT FROM pg_catalog.pg_constraint whole JOIN family ON whole.confrelid = id WHERE whole.oid = f.conparentid)
  ORDER BY f.oid`;

const TRIGGERS = `SELECT tgname::text, verb FROM pg_catalog.pg_trigger JOIN family ON tgrelid = id
    JOIN (VALUES (4, 'INSERT'), (8, 'DELETE'), (16, 'UPDATE')) verbs (mask, verb) ON tgtype & mask <> 0
    WHERE NOT tgisinternal AND tgenabled IN ('O', 'A')
  UNION SELECT rulename::text, CASE ev_type WHEN '2' THEN 'UPDATE' WHEN '3' THEN 'INSERT' WHEN '4' THEN 'DELETE' END
    FROM pg_catalog.pg_rewrite JOIN named ON ev_class = id WHERE ev_enabled IN ('O', 'A')
  ORDER BY 1`;

export const POSTGRES_QUERIES: SchemaQueries = {
  privilege: null,
  keysTo: async (ask, table) =>
    keysOf(await ask(`${family(table)} ${KEYS}`), (row) => JSON.parse(String(row[8] ?? '[]'))),
  triggersOn: async (ask, table) => triggersOf(await ask(`${family(table)} ${TRIGGERS}`)),
};
