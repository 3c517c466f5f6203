// What a view reads, from its definition.
import { bind } from '../../sql/bind/bind.js';
import type { BoundQuery, Output, Slot } from '../../sql/bind/bound-query.js';
import { createSchema, type Schema } from '../../sql/bind/schema.js';
import type { CatalogTable, TableName } from '../../sql/catalog.js';
import { parse } from '../../sql/syntax/parse.js';
import { SqlSyntaxError } from '../../sql/syntax/syntax-error.js';
import { walkExpression } from '../../sql/syntax/walk.js';

export interface StoredColumn {
  readonly table: TableName;
  readonly column: string;
}

export interface ViewReads {
  readonly tables: readonly TableName[];
  /** In any clause. */
  readonly columns: readonly StoredColumn[];
  /** For each of the view's own columns, in order, those that its value comes from. */
  readonly sources: readonly (readonly StoredColumn[])[];
}

/** Gives null for a view whose definition is not shown, cannot be bound, or calls what could read anything. */
export function viewReader(
  schema: Schema,
  allowedFunctions: readonly string[],
): (view: CatalogTable) => ViewReads | null {
  const allowed = new Set(allowedFunctions.map((name) => name.toLowerCase()));
  const known = new Map<CatalogTable, ViewReads | null>();
  const schemas = new Map([[JSON.stringify(schema.catalog?.searchPath), schema]]);

  function read(view: CatalogTable): ViewReads | null {
    const { catalog, dialect } = schema;
    if (!view.definition || !catalog) return null;
    const { sql, searchPath } = view.definition;
    const key = JSON.stringify(searchPath);
    const own = schemas.get(key) ?? createSchema(dialect, { ...catalog, searchPath }, []);
    schemas.set(key, own);
    try {
      const bound = bind(parse(sql, catalog.dialect), own, () => []);
      const calls = [...bound.foreignCalls.map(({ name }) => name), ...bound.hiddenCalls];
      const isUnderstood =
        bound.scans.every(({ table }) => table) &&
        bound.unknownNames.length === 0 &&
        calls.every(({ name }) => allowed.has(name.toLowerCase()));
      return isUnderstood ? readsOf(bound, view) : null;
    } catch (error) {
      if (error instanceof SqlSyntaxError) return null;
      throw error;
    }
  }

  return (view) => {
    if (!known.has(view)) known.set(view, read(view));
    return known.get(view) ?? null;
  };
}

function readsOf(bound: BoundQuery, view: CatalogTable): ViewReads {
  const columns = bound.scans.flatMap(({ table, source, wideReads }) => {
    const slots = [...source.slots.values()].filter(({ readAt }) => readAt !== -1);
    const read = wideReads.length > 0 || bound.strayNames.length > 0 ? source.relation.outputs : slots;
    return read.flatMap(({ name }) => (table && name ? [{ table, column: name }] : []));
  });
  const { outputs, gaps } = bound.result;
  const isPlaced = gaps.length === 0 && outputs.length === view.columns.length;
  return {
    tables: [...new Set(bound.scans.flatMap(({ table }) => table ?? []))],
    columns,
    sources: view.columns.map(
      (_, index) => (isPlaced && sourcesOf(bound, outputs[index] as Output)) || columns,
    ),
  };
}

/** Null where the value cannot be traced, and so could come from anything that the view reads. */
function sourcesOf(bound: BoundQuery, start: Output): StoredColumn[] | null {
  const columns: StoredColumn[] = [];
  const outputs = new Set([start]);
  let isTraced = true;
  const follow = ({ source, name, output }: Slot): void => {
    if (source.scan?.table && name) columns.push({ table: source.scan.table, column: name });
    else if (output) outputs.add(output);
    else isTraced = false;
  };
  for (const { slots, arms, expressions, loopsBackTo } of outputs) {
    if (slots.length + arms.length + expressions.length === 0 && !loopsBackTo) return null;
    slots.forEach(follow);
    for (const next of loopsBackTo ? [loopsBackTo] : arms) outputs.add(next);
    for (const root of expressions)
      walkExpression(root, (expr) => {
        const meant = bound.references.get(expr);
        meant?.forEach(follow);
        isTraced &&= meant !== undefined || !['column', 'star', 'columns'].includes(expr.kind);
        return true;
      });
  }
  return isTraced ? columns : null;
}
