// Each gives one JSON value a row, about the table `own` and its partitions, `family`.
import type { TableName } from '../../../sql/catalog.js';
import { quoteString } from '../../../sql/print/quote.js';

const text = (value: string): string => quoteString(value, 'postgres');

const hasHeirs = (table: string): string =>
  `(${table}.relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = ${table}.oid))`;

// A table with heirs shows rows that its constraints do not cover, so nothing is judged of it.
export const about = ({ schema, name }: TableName, query: string): string => `WITH RECURSIVE
  own AS (SELECT c.oid AS id, c.relkind FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE n.nspname = ${text(schema)} AND c.relname = ${text(name)} AND NOT ${hasHeirs('c')}),
  family AS (SELECT id FROM own UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = id),
  layers AS (SELECT attname, atttypid AS type, atttypmod AS modifier, false AS "inArray", 0 AS depth
      FROM pg_attribute JOIN own ON attrelid = id WHERE attnum > 0 AND NOT attisdropped
    UNION ALL SELECT attname, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END,
      CASE typtype WHEN 'd' THEN typtypmod ELSE modifier END, "inArray" OR typtype <> 'd', depth + 1
      FROM layers JOIN pg_type t ON t.oid = type WHERE typtype = 'd' OR (typcategory = 'A' AND NOT "inArray"))
  SELECT to_json(found)::text FROM (${query}) found`;

// A user's function that is not immutable may read rows which the set changes, or have effects.
const IS_PURE = `NOT EXISTS (SELECT FROM pg_depend d JOIN pg_proc p ON d.refclassid = 'pg_proc'::regclass AND p.oid = d.refobjid
  WHERE d.classid = 'pg_constraint'::regclass AND d.objid = k.oid AND p.provolatile <> 'i')`;

const checks = `SELECT pg_get_expr(conbin, conrelid, true) AS condition
  FROM pg_constraint k JOIN own ON conrelid = id WHERE contype = 'c' AND ${IS_PURE}
    AND to_jsonb(k) ->> 'conenforced' IS DISTINCT FROM 'false' ORDER BY conname`;

const domains = `SELECT attname AS column, "inArray", pg_get_expr(conbin, 0, true) AS condition
  FROM layers JOIN pg_constraint k ON contypid = type WHERE contype = 'c' AND ${IS_PURE} ORDER BY 1, conname`;

const baseTypes = `SELECT DISTINCT ON (attname) attname AS column,
    format_type(type, modifier) || CASE WHEN "inArray" THEN '[]' ELSE '' END AS type
  FROM layers WHERE depth > 0 ORDER BY attname, depth DESC`;

const partitions = `SELECT coalesce(pg_get_partition_constraintdef(c.oid), 'true') AS condition
  FROM family JOIN pg_class c ON c.oid = id WHERE c.relispartition AND c.relkind <> 'p' ORDER BY c.oid`;

// Another operator class may have an equality of its own.
const uniques = `SELECT pg_get_expr(indpred, indrelid) AS where,
    coalesce((to_jsonb(i) ->> 'indnullsnotdistinct')::boolean, false) AS "nullsAreEqual",
    CASE WHEN indimmediate THEN 'row' WHEN (SELECT bool_or(condeferred) FROM pg_constraint WHERE conindid = indexrelid AND contype <> 'f')
      THEN 'commit' ELSE 'statement' END AS judged,
    ARRAY(SELECT '(' || pg_get_indexdef(indexrelid, place, false) || ')' || coalesce(
        (SELECT ' COLLATE ' || collnamespace::regnamespace::text || '.' || quote_ident(collname) FROM pg_collation WHERE oid = indcollation[place - 1]), '')
      FROM generate_series(1, indnkeyatts) place ORDER BY place) AS terms
  FROM pg_index i JOIN own ON indrelid = id WHERE indisunique AND indisvalid AND NOT EXISTS
    (SELECT FROM pg_opclass WHERE oid = ANY (indclass::oid[]) AND NOT opcdefault AND opcname !~ '_pattern_ops$') ORDER BY indexrelid`;

const nameOf = (id: string): string => `(SELECT json_build_object('schema', nspname, 'name', relname)
  FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace WHERE pg_class.oid = ${id})`;

const columnsOf = (table: string, numbers: string): string => `ARRAY(SELECT attname
  FROM unnest(${numbers}) WITH ORDINALITY n (number, place) JOIN pg_attribute ON attrelid = ${table} AND attnum = number ORDER BY place)`;

// A partition's own key counts as its table's, for the rows that fall in that partition.
const keys = `SELECT ${nameOf('holder')} AS child, ${columnsOf('k.conrelid', 'k.conkey')} AS columns,
    ${nameOf('k.confrelid')} AS parent, ${columnsOf('k.confrelid', 'k.confkey')} AS "parentColumns",
    CASE WHEN holder <> c.oid THEN pg_get_partition_constraintdef(c.oid) END AS where, k.condeferred AS "isDeferred",
    k.confdeltype IN ('a', 'r') AS "holdsDelete", k.confupdtype IN ('a', 'r') AS "holdsUpdate"
  FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid CROSS JOIN own
  CROSS JOIN LATERAL (SELECT CASE WHEN c.oid IN (SELECT id FROM family) THEN own.id
    ELSE coalesce(pg_partition_root(c.oid)::oid, c.oid) END) h (holder)
  LEFT JOIN pg_constraint whole ON whole.oid = k.conparentid
  WHERE k.contype = 'f' AND NOT ${hasHeirs('c')} AND to_jsonb(k) ->> 'conenforced' IS DISTINCT FROM 'false'
    AND to_jsonb(k) ->> 'conperiod' IS DISTINCT FROM 'true'
    AND (holder = own.id AND (whole.oid IS NULL OR whole.conrelid NOT IN (SELECT id FROM family))
      OR k.confrelid = own.id AND whole.confrelid IS DISTINCT FROM own.id) ORDER BY k.oid`;

const secured = `SELECT nspname AS schema, relname AS name FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE relrowsecurity`;

// A built-in trigger function sets the columns that its arguments name. What a rule does is not looked into.
const triggers = `SELECT verb AS on, tgtype & 2 <> 0 AS "isBefore",
    CASE WHEN lanname = 'plpgsql' THEN prosrc WHEN lanname IN ('internal', 'c')
      THEN regexp_replace(encode(tgargs, 'escape'), '(.+?)\\\\000', 'NEW.\\1 := NULL; ', 'g') END AS body
  FROM pg_trigger JOIN family ON tgrelid = id JOIN pg_proc p ON p.oid = tgfoid JOIN pg_language l ON l.oid = prolang
  JOIN (VALUES (4, 'create'), (8, 'delete'), (16, 'update')) verbs (mask, verb) ON tgtype & mask <> 0
  WHERE NOT tgisinternal AND tgenabled IN ('O', 'A')
  UNION ALL SELECT CASE ev_type WHEN '2' THEN 'update' WHEN '3' THEN 'create' ELSE 'delete' END, true, NULL
  FROM pg_rewrite JOIN own ON ev_class = id WHERE ev_enabled IN ('O', 'A')`;

export const RULE_QUERIES = { checks, domains, baseTypes, partitions, uniques, keys, secured, triggers };
