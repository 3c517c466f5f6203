// Each query gives one JSON value a row. They run with only pg_catalog on the search path.

const USER_SCHEMA = `n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'`;

const TABLES = `
  pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND ${USER_SCHEMA}`;

const VISIBLE = `has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT, INSERT, UPDATE')`;

const columnNames = (table: string, numbers: string): string => `
  ARRAY(SELECT a.attname FROM unnest(${numbers}) WITH ORDINALITY k(number, position)
        JOIN pg_attribute a ON a.attrelid = ${table} AND a.attnum = k.number ORDER BY position)`;

// A partition's parent is named even where the role cannot see it, since its rules still hold.
const tables = `
  SELECT c.oid AS id, n.nspname AS schema, c.relname AS name, c.relkind AS kind, ${VISIBLE} AS visible,
    c.relispartition AS "isPartition",
    (SELECT description FROM pg_description WHERE objoid = c.oid AND classoid = 'pg_class'::regclass AND objsubid = 0) AS comment,
    ARRAY(SELECT inhparent FROM pg_inherits WHERE inhrelid = c.oid ORDER BY inhseqno) AS parents
  FROM ${TABLES} ORDER BY 2, 3`;

const columns = `
  SELECT a.attrelid AS id, a.attname AS name, a.atttypid AS type, a.atttypmod AS modifier,
    format_type(a.atttypid, a.atttypmod) AS "typeName", a.attnotnull AS "notNull",
    a.atthasdef OR a.attidentity <> '' AS "hasDefault", a.attgenerated <> '' OR a.attidentity = 'a' AS generated,
    CASE WHEN a.attgenerated <> '' THEN
      (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = a.attrelid AND adnum = a.attnum) END AS expression,
    nullif(l.collname, 'default') AS collation, NOT l.collisdeterministic AS loose, d.description AS comment
  FROM pg_attribute a
  LEFT JOIN pg_collation l ON l.oid = a.attcollation
  LEFT JOIN pg_description d ON d.objoid = a.attrelid AND d.classoid = 'pg_class'::regclass AND d.objsubid = a.attnum
  WHERE a.attnum > 0 AND NOT a.attisdropped AND a.attrelid IN (SELECT c.oid FROM ${TABLES})
  ORDER BY a.attrelid, a.attnum`;

const types = `
  SELECT t.oid AS id, t.typname AS name, t.typtype AS kind, t.typnamespace = 'pg_catalog'::regnamespace AS builtin,
    t.typbasetype AS base, t.typtypmod AS modifier, t.typnotnull AS "notNull", t.typdefaultbin IS NOT NULL AS "hasDefault",
    CASE WHEN t.typcategory = 'A' THEN t.typelem END AS element,
    ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder) AS members
  FROM pg_type t WHERE t.typtype IN ('b', 'd', 'e') AND NOT EXISTS (SELECT FROM pg_type e WHERE e.oid = t.typelem AND e.typtype = 'c')`;

const uniqueKeys = `
  SELECT i.indrelid AS id, i.indisprimary AS "primary",
    ${columnNames('i.indrelid', '(i.indkey::int2[])[0:i.indnkeyatts - 1]')} AS columns
  FROM pg_index i WHERE i.indisunique AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL
    AND i.indrelid IN (SELECT c.oid FROM ${TABLES}) ORDER BY i.indexrelid`;

const foreignKeys = `
  SELECT f.conrelid AS id, f.confrelid AS target, ${columnNames('f.conrelid', 'f.conkey')} AS columns,
    ${columnNames('f.confrelid', 'f.confkey')} AS "referencedColumns",
    f.confdeltype NOT IN ('a', 'r') AS "cascadesOnDelete", f.confupdtype NOT IN ('a', 'r') AS "cascadesOnUpdate"
  FROM pg_constraint f WHERE f.contype = 'f' ORDER BY f.oid`;

// An extension's overload of a built-in, such as pgvector's sum, is for its own types and shadows nothing.
const functions = `
  SELECT DISTINCT lower(p.proname) AS name, n.nspname AS schema,
    EXISTS (SELECT FROM pg_proc b WHERE b.proname = p.proname AND b.oid < 16384) AS overloads,
    EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e') AS extension
  FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace WHERE p.oid >= 16384 ORDER BY 1`;

export const CATALOG_QUERIES = { tables, columns, types, uniqueKeys, foreignKeys, functions };

const LASTING = `NOT IN (SELECT oid FROM pg_catalog.pg_class WHERE relpersistence = 't')`;

// Any change to a catalog row gives it a new xmin. Temporary tables come and go, and are left out.
const STAMPS = [
  `pg_class WHERE relpersistence <> 't'`,
  `pg_attribute WHERE attrelid >= 16384 AND attnum > 0 AND attrelid ${LASTING}`,
  `pg_index WHERE indrelid ${LASTING}`,
  `pg_constraint WHERE conrelid ${LASTING}`,
  `pg_type WHERE typtype IN ('d', 'e')`,
  'pg_proc WHERE oid >= 16384',
  'pg_description WHERE objoid >= 16384',
  `pg_namespace WHERE nspname !~ '^pg_'`,
  `pg_rewrite WHERE ev_class >= 16384 AND ev_class ${LASTING}`,
  'pg_inherits',
  'pg_enum',
  'pg_cast WHERE oid >= 16384',
  'pg_auth_members',
].map((source) => `(SELECT count(*) || ':' || coalesce(sum(xmin::text::int8), 0) FROM pg_catalog.${source})`);

/** Gives the snapshot, and the version unless the snapshot is still `$1`: then nothing has been committed. */
export const SCHEMA_VERSION = `
  SELECT snapshot, CASE WHEN snapshot <> $1 THEN concat_ws(' ', ${STAMPS.join(', ')}) END
  FROM (SELECT pg_catalog.txid_current_snapshot()::text AS snapshot) s`;
