// PIVOT and UNPIVOT. No filter passes through them, and their columns depend on the data.
import type { Pivot, Unpivot } from '../syntax/tree.js';
import { bindExpression } from './bind-expression.js';
import { bindFromItem, type FromContext, seal } from './bind-from.js';
import { bindQuery } from './bind-query.js';
import { newScope, type Scope } from './binder.js';
import type { Source } from './bound-query.js';
import { sourcesOf } from './names.js';
import { openRelation } from './relation.js';
import { addSource, computeOnRow } from './source.js';

export function bindPivot(context: FromContext, lateral: Scope | null, item: Pivot | Unpivot): Source {
  const { binder, block } = context;
  const start = block.sources.length;
  const names = bindFromItem(context, lateral, item.source);
  seal(block, start);
  const scope = newScope(lateral, null, names);
  if (item.kind === 'unpivot') for (const { expr } of item.columns) bindExpression(binder, scope, expr);
  else bindPivotClauses(context, scope, item);
  if (item.kind === 'unpivot' || item.groupBy.length === 0)
    for (const source of sourcesOf(names)) computeOnRow(binder, source, item.start);
  return addSource(block, item.alias?.name ?? null, openRelation());
}

function bindPivotClauses({ binder }: FromContext, scope: Scope, pivot: Pivot): void {
  for (const { expr } of pivot.aggregates) bindExpression(binder, scope, expr);
  for (const expr of pivot.groupBy) bindExpression(binder, scope, expr);
  if (pivot.fallback) bindExpression(binder, scope, pivot.fallback);
  for (const key of pivot.keys) {
    for (const { expr } of [key, ...key.orderBy]) bindExpression(binder, scope, expr);
    if (!key.values) binder.bound.openPivotKeys.push(key.expr);
    if (key.query) bindQuery(binder, scope.parent, key.query);
    // DuckDB reads a bare name in the list of values as text.
    for (const { expr } of key.values ?? [])
      if (expr.kind !== 'column' || !binder.spec.grammar.tables.pivotValueNamesAreStrings)
        bindExpression(binder, scope, expr);
  }
}
