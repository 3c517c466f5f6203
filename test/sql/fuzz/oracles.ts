// The engines' own parsers. Each gives a tree with no trace of spelling, or null if it refuses the text.
import { loadModule, parseSync } from 'libpg-query';
import { quoteString } from '../../../src/sql/print/quote.js';
import { plainDuckdb } from '../support/plain-engines.js';

export interface Oracle {
  read(sql: string): Promise<{ tree: string; tables: string[] } | null>;
  close(): Promise<void>;
}

const POSITIONS = /location|^stmt_len$|^(rexpr_)?list_(start|end)$|^named_param/;

export async function postgresOracle(): Promise<Oracle> {
  await loadModule();
  return {
    read: async (sql) => {
      let parsed: unknown;
      try {
        parsed = parseSync(sql);
      } catch {
        return null;
      }
      const tables: string[] = [];
      const tree = JSON.stringify(parsed, (key, value) => {
        if (key === 'relname') tables.push(value);
        if (key === 'names' || key === 'name') return withoutCatalog(value);
        // Parentheses keep `a AND b AND c` from being one list.
        if (key === 'BoolExpr') return { ...value, args: flattened(value) };
        if (key === 'A_Indirection') return joinedPath(value);
        return POSITIONS.test(key) ? undefined : value;
      });
      return { tree, tables };
    },
    close: async () => {},
  };
}

const withoutCatalog = (name: unknown) =>
  Array.isArray(name) && name[0]?.String?.sval === 'pg_catalog' ? name.slice(1) : name;

interface BoolExpr {
  boolop: string;
  args: { BoolExpr?: BoolExpr }[];
}

const flattened = ({ boolop, args }: BoolExpr): unknown[] =>
  args.flatMap((arg) =>
    boolop !== 'NOT_EXPR' && arg.BoolExpr?.boolop === boolop ? flattened(arg.BoolExpr) : [arg],
  );

interface Indirection {
  arg: { A_Indirection?: Indirection };
  indirection: { A_Indices?: unknown }[];
}

/** `((x).a).b` is `(x).a.b`, though `(x[1])[2]` is not `x[1][2]`. */
function joinedPath(outer: Indirection): Indirection {
  const inner = outer.arg.A_Indirection;
  if (!inner || (inner.indirection.at(-1)?.A_Indices && outer.indirection[0]?.A_Indices)) return outer;
  return joinedPath({ arg: inner.arg, indirection: [...inner.indirection, ...outer.indirection] });
}

export async function duckdbOracle(): Promise<Oracle> {
  const engine = await plainDuckdb();
  return {
    read: async (sql) => {
      // DuckDB overlooks a space outside ASCII in the last two bytes, so two more follow.
      const result = await engine
        .run(`SELECT json_serialize_sql(${quoteString(`${sql}  `, 'duckdb')})`)
        .catch(() => null);
      const parsed = JSON.parse(String(result?.rows[0]?.[0] || '{"error": true}'));
      if (parsed.error) return null;
      const tables: string[] = [];
      const tree = JSON.stringify(parsed, (key, value) => {
        if (value?.type === 'BASE_TABLE') tables.push(value.table_name);
        // It overlooks one after `$$` too, which becomes an invisible alias.
        if (key === 'alias' && typeof value === 'string') return value.replace(/^[\u00a0\u200b\ufeff]+$/, '');
        if (key === 'entries') return value.map(pivotEntry);
        return POSITIONS.test(key) ? undefined : value;
      });
      return { tree, tables };
    },
    close: () => engine.close(),
  };
}

interface PivotEntry {
  alias: string;
  values: { value?: unknown }[];
  star_expr: { literal?: { text: string }; column_names?: string[] } | null;
}

/** In UNPIVOT a constant names a column, and in PIVOT a name is a constant. The printer spells each as it is read. */
function pivotEntry({ alias, values, star_expr: expr }: PivotEntry) {
  const written = expr
    ? [expr.literal?.text ?? expr.column_names?.join() ?? expr]
    : values.map(({ value }) => value);
  return { alias, written };
}
