import type { JsonObject } from '../../common/json.js';
import { textOf } from '../importing/loose.js';
import { foldName, splitLast } from '../names.js';
import { partsOf, plainColumn, replaceNames, tableNameOf, tidy, topLevel } from '../sql-text.js';
import { TEMPLATED } from './read-cube-file.js';

/** Where a cube's rows come from. */
export interface CubeRows {
  /** Null if its rows are those of `query`. */
  readonly table: string | null;
  readonly query: string;
  /** The conditions on the table's rows, from a query that only picks some of them. */
  readonly conditions: readonly string[];
}

// It stands for the filters of the query in hand, and Cube writes `1 = 1` where there are none.
const FILTER_PARAMS = /\$?\{\s*FILTER_(?:PARAMS|GROUP)\b(?:[^{}]|\{[^{}]*\})*\}/g;
const ONE_SOURCE =
  /^select\s+([^()]+?)\s+from\s+(?:\(?\$?\{(\w+)\.sql\(\)\}\)?|((?:[\w.-]|"[^"]+"|`[^`]+`)+))(?:\s+(?:as\s+)?(?!where\b)(\w+))?(?:\s+where\s+(.+?))?\s*;?$/is;
const LATER_CLAUSE = /\b(?:group|order)\s+by\b|\b(?:having|qualify|limit|fetch|union|except|intersect)\b/i;

export const withoutFilterParams = (sql: string): string => sql.replace(FILTER_PARAMS, '1 = 1');

/** Null if the cube names none, and so has those of the cube that it extends. */
export function rowsOf(cube: JsonObject, rowsOfCube: (name: string) => CubeRows | null): CubeRows | null {
  const named = textOf(cube.sql_table);
  const query = withoutFilterParams(tidy(textOf(cube.sql)));
  if (named) {
    const table = knownTable(named);
    return { table, query: table ? '' : `SELECT * FROM ${named}`, conditions: [] };
  }
  return query ? (pickedRows(query, rowsOfCube) ?? { table: null, query, conditions: [] }) : null;
}

/** As much of the name as Jinja does not write: often that is only the database or the schema. */
function knownTable(name: string): string | null {
  const parts = partsOf(name);
  const known = parts.slice(parts.findLastIndex((part) => part.includes(TEMPLATED)) + 1);
  return known.length > 0 ? tableNameOf(known.join('.')) : null;
}

/** The rows of a query that takes columns of one table as they are. */
function pickedRows(query: string, rowsOfCube: (name: string) => CubeRows | null): CubeRows | null {
  const [, columns, cube, named = '', alias, where = ''] = ONE_SOURCE.exec(query) ?? [];
  const isPlain = (column: string): boolean =>
    /^(?:\w+\.)?\*$/.test(column.trim()) || plainColumn(column) !== null;
  if (!columns?.split(',').every(isPlain) || LATER_CLAUSE.test(topLevel(where))) return null;
  if (/\bselect\b|\{/i.test(where) || `${columns} ${where}`.includes(TEMPLATED)) return null;
  const source = cube ? rowsOfCube(cube) : { table: knownTable(named), conditions: [] };
  if (!source?.table) return null;
  const qualifier = foldName(alias ?? splitLast(source.table)[1]);
  const condition = replaceNames(where, (name) =>
    foldName(splitLast(name)[0]) === qualifier ? splitLast(name)[1] : name,
  );
  const isAlwaysTrue = /^(?:(?:1\s*=\s*1|true)(?:\s+and\s+|$))*$/i.test(condition);
  return {
    table: source.table,
    query: '',
    conditions: [...source.conditions, ...(isAlwaysTrue ? [] : [condition])],
  };
}
