import type { JsonObject } from '../../common/json.js';
import type { Expr } from '../../sql/syntax/tree.js';
import type { DatasetDefinition } from '../definitions.js';
import { textOf } from '../importing/loose.js';
import { partsOf, tableNameOf } from '../names.js';
import { readFragment, rewrite } from '../sql/fragment.js';
import { queryOf } from '../sql/mentions.js';
import { nodesIn } from '../sql/nodes.js';
import { orNull, tokensOf, withoutComments } from '../sql/tokens.js';
import { ModelError } from '../typed/model-error.js';
import { cubeSql, unescaped } from './cube-sql.js';
import { TEMPLATED } from './read-cube-file.js';

/** Where a cube's rows come from. */
export type CubeRows = Pick<DatasetDefinition, 'table' | 'query' | 'conditions' | 'unsupported'>;

type RowsOfCube = (name: string) => CubeRows | null;

/** Null if the cube names none, and so has those of the cube that it extends. */
export function rowsOf(cube: JsonObject, rowsOfCube: RowsOfCube): CubeRows | null {
  const named = unescaped(textOf(cube.sql_table));
  if (named) return named.startsWith('(') ? { query: `SELECT * FROM ${named} AS source` } : knownTable(named);
  if (textOf(cube.sql) === '') return null;
  const used: CubeRows[] = [];
  const expanded = (tablesOnly: boolean): string =>
    withoutComments(
      cubeSql(cube.sql, (reference, { isSource }) => {
        const rows = reference.endsWith('.sql()') ? rowsOfCube(reference.slice(0, -'.sql()'.length)) : null;
        if (!rows || rows.unsupported) throw new ModelError(`only Cube can write {${reference}}`);
        if (tablesOnly) used.push(rows);
        const query = tablesOnly && rows.table ? undefined : rows.query;
        if (isSource) return query ? `(${query})` : `${rows.table}`;
        return query ?? `SELECT * FROM ${rows.table}`;
      }),
    ).replace(/;$/, '');
  try {
    const picked = pickedRows(expanded(true));
    const conditions = [...used.flatMap((rows) => rows.conditions ?? []), ...(picked?.conditions ?? [])];
    if (picked && conditions.length === 0) return { table: picked.table };
    return { ...(picked && { table: picked.table, conditions }), query: expanded(false) };
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    return {
      unsupported: `the query of the cube "${textOf(cube.name)}" cannot be completed: ${error.message}`,
    };
  }
}

/** As much of the name as Jinja does not write: often that is only the database. */
function knownTable(name: string): CubeRows {
  const parts = partsOf(name);
  const known = parts.slice(parts.findLastIndex((part) => part.includes(TEMPLATED)) + 1);
  const isWhole = known.length >= Math.min(2, parts.length);
  return {
    ...(known.length > 0 && { table: tableNameOf(known.join('.')) }),
    ...(!isWhole && { unsupported: "Jinja writes the name or the schema of a cube's table" }),
  };
}

function isAlwaysTrue(node: Expr): boolean {
  if (node.kind === 'logical') return node.operands.every(isAlwaysTrue);
  if (node.kind !== 'binary')
    return node.kind === 'literal' && node.type === 'boolean' && node.value === 'TRUE';
  return (
    node.operator === '=' &&
    [node.left, node.right].every((side) => side.kind === 'literal' && side.value === '1')
  );
}

/** The rows of a query that takes columns of one table as they are. */
function pickedRows(sql: string): { table: string; conditions: string[] } | null {
  const query = queryOf(sql);
  const select = query?.body;
  if (!query || select?.kind !== 'select' || select.from?.kind !== 'table') return null;
  const { from, items, where } = select;
  const clauses = [
    query.limit,
    select.distinct,
    select.groupBy,
    select.having,
    select.qualify,
    select.sample,
    from.sample,
    from.only,
  ];
  const lists = [
    query.ctes,
    query.orderBy,
    select.windows,
    from.partitions,
    from.alias?.columns ?? [],
    nodesIn(query, 'subquery'),
  ];
  const isPlain = items.every(({ expr, alias }) =>
    expr.kind === 'star'
      ? expr.replace.length + expr.rename.length === 0
      : expr.kind === 'column' && !alias && expr.parts.length <= 2,
  );
  if (!isPlain || clauses.some(Boolean) || lists.some(({ length }) => length > 0)) return null;
  const table = tableNameOf(from.name.map(({ name }) => name).join('.'));
  if (!where || isAlwaysTrue(where)) return { table, conditions: [] };
  const start = tokensOf(sql).find(({ word }) => word === 'WHERE')?.end;
  const condition = orNull(() => readFragment(sql.slice(start), null));
  const qualifier = (from.alias?.name ?? from.name.at(-1))?.key;
  return (
    condition && {
      table,
      conditions: [
        rewrite(condition, ({ parts }, written) =>
          parts.at(-2)?.key === qualifier ? written.at(-1) : undefined,
        ),
      ],
    }
  );
}
