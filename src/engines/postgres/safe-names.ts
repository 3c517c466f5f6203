// The types and functions that pass the guard although they are not built in.
import { groupBy } from '../../common/collections.js';
import type { OwnQuery } from '../catalog-parts.js';

/** Extensions that come with PostgreSQL and only compute. `xml2`, whose immutable functions read files, is not one. */
const EXTENSIONS = `'{citext,cube,earthdistance,fuzzystrmatch,hstore,intarray,isn,ltree,pg_trgm,pgcrypto,seg,unaccent,uuid-ossp}'`;

const extensionOf = (catalog: string, id: string): string => `
  (SELECT e.extname FROM pg_depend d JOIN pg_extension e ON e.oid = d.refobjid
   WHERE d.classid = '${catalog}'::regclass AND d.objid = ${id} AND d.deptype = 'e' AND e.extname = ANY (${EXTENSIONS}))`;

// A cast runs the functions of `CREATE CAST`, and a domain's checks. No dependency on a built-in is recorded.
const TYPES = `
  WITH RECURSIVE clean AS (
    SELECT t.oid, t.typtype, t.typbasetype, t.typname FROM pg_type t
    WHERE t.typtype IN ('b', 'd', 'e') AND (${extensionOf('pg_type', 't.oid')} IS NOT NULL OR
      (t.typtype <> 'b' OR t.oid < 16384 AND t.typname !~ '^_?(reg|aclitem|pg_)')
      AND (t.oid < 16384 OR NOT EXISTS (SELECT FROM pg_cast WHERE casttarget = t.oid AND castfunc >= 16384))
      AND NOT EXISTS (SELECT FROM pg_constraint k JOIN pg_depend used ON used.classid = 'pg_constraint'::regclass AND used.objid = k.oid
        WHERE k.contypid = t.oid AND used.deptype = 'n' AND used.refobjid >= 16384 AND CASE used.refclassid
          WHEN 'pg_proc'::regclass THEN ${extensionOf('pg_proc', 'used.refobjid')} IS NULL
          WHEN 'pg_operator'::regclass THEN ${extensionOf('pg_operator', 'used.refobjid')} IS NULL
          WHEN 'pg_type'::regclass THEN used.refobjid NOT IN (t.oid, t.typbasetype) AND ${extensionOf('pg_type', 'used.refobjid')} IS NULL
          ELSE false END))),
  safe AS (SELECT oid FROM clean WHERE typtype <> 'd' UNION SELECT c.oid FROM clean c JOIN safe s ON s.oid = c.typbasetype)
  SELECT n.nspname AS schema, t.typname AS name, t.oid IN (SELECT oid FROM safe) AS safe
  FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace
  WHERE lower(t.typname) IN (SELECT lower(typname) FROM clean WHERE oid >= 16384)`;

// `unaccent` is marked stable only because its dictionary could be altered.
const FUNCTIONS = `
  WITH ours AS (
    SELECT p.oid, p.proname FROM pg_proc p, LATERAL ${extensionOf('pg_proc', 'p.oid')} e
    WHERE p.oid >= 16384 AND p.prokind = 'f' AND NOT p.prosecdef AND (p.provolatile = 'i' OR e.extname = 'unaccent'))
  SELECT n.nspname AS schema, p.proname AS name, p.oid IN (SELECT oid FROM ours) AS safe
  FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
  WHERE lower(p.proname) IN (SELECT lower(proname) FROM ours)`;

interface Named {
  schema: string;
  name: string;
  safe: boolean;
}

export async function readSafeNames(
  query: OwnQuery,
  searchPath: readonly string[],
): Promise<{ safeTypes: string[]; safeFunctions: string[] }> {
  const searched = ['pg_catalog', ...searchPath];
  return {
    safeTypes: spellings(await query<Named>(TYPES), searched),
    safeFunctions: spellings(await query<Named>(FUNCTIONS), searched),
  };
}

/** A spelling is safe only if all that it could mean is. */
function spellings(all: readonly Named[], searched: readonly string[]): string[] {
  const spelt = all.flatMap(({ schema, name, safe }) =>
    [`${schema}.${name}`, ...(searched.includes(schema) ? [name] : [])].map((text) => ({
      text: text.toLowerCase(),
      safe,
    })),
  );
  return [...groupBy(spelt, ({ text }) => text)]
    .filter(([, meanings]) => meanings.every(({ safe }) => safe))
    .map(([text]) => text);
}
