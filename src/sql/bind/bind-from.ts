import { builtinTableFunction } from '../functions/builtins.js';
import { column, NONE } from '../syntax/build.js';
import type { Alias, Call, DerivedTable, Expr, FromItem, TableFunction, TableRef } from '../syntax/tree.js';
import { findCte } from './bind-ctes.js';
import { bindChildren, bindExpression, vetCall } from './bind-expression.js';
import { bindJoin } from './bind-join.js';
import { bindPivot } from './bind-pivot.js';
import { bindQuery } from './bind-query.js';
import { showSlot } from './bind-star.js';
import { addQueryOutput, type Binder, type Names, newScope, type Scope } from './binder.js';
import type { Block, Condition, Source } from './bound-query.js';
import { findSources, listColumns, sourcesOf } from './names.js';
import { addGap, addGapShowing, newRelation, openRelation, renameOutputs } from './relation.js';
import { resolveColumn } from './resolve-column.js';
import { addSource, forgetRepeatedNames } from './source.js';

export interface FromContext {
  readonly binder: Binder;
  readonly block: Block;
  readonly outer: Scope | null;
  /** SQLite resolves conditions and arguments against the whole clause, so they wait for its end. */
  readonly postponed: ((scope: Scope) => void)[] | null;
}

export function bindFromClause(binder: Binder, outer: Scope | null, block: Block, from: FromItem): Names {
  const context: FromContext = {
    binder,
    block,
    outer,
    postponed: binder.spec.scopes.joinConditionsSeeWholeFrom ? [] : null,
  };
  const names = bindFromItem(context, outer, from);
  for (const bind of context.postponed ?? NONE) bind(newScope(outer, block, names));
  return names;
}

/** `lateral` is the outer scope with the items to the left added. */
export function bindFromItem(context: FromContext, lateral: Scope | null, item: FromItem): Names {
  switch (item.kind) {
    case 'table':
      return bindTable(context, lateral, item);
    case 'derived':
      return bindDerived(context, lateral, item);
    case 'table-function':
      return bindTableFunction(context, lateral, item);
    case 'join':
      return bindJoin(context, lateral, item);
    case 'pivot':
    case 'unpivot':
      return bindPivot(context, lateral, item);
  }
}

export function addCondition(
  block: Block,
  clause: Condition['clause'],
  from: number,
  to: number,
  expr: Expr | null,
  equated: Condition['equated'] = NONE,
  outer: Condition['outer'] = null,
): void {
  block.conditions.push({ clause, block, position: block.conditions.length, from, to, expr, equated, outer });
}

/** No condition that is still to come reaches the sources from `from` onwards. */
export function seal(block: Block, from: number): void {
  for (const source of block.sources.slice(from))
    source.sealedAt = Math.min(source.sealedAt, block.conditions.length);
}

/** A source that shows others under a new name, and their columns too. */
export function renameSources({ binder, block }: FromContext, names: Names, alias: Alias): Source {
  const relation = newRelation(null);
  for (const listed of listColumns(binder, names)) {
    if ('key' in listed) showSlot(binder, relation, listed);
    else addGapShowing(relation, listed.open, listed.except);
  }
  renameOutputs(relation, alias.columns);
  forgetRepeatedNames(binder, relation);
  const source = addSource(block, alias.name, relation);
  source.renames = sourcesOf(names);
  return source;
}

function bindTable(context: FromContext, lateral: Scope | null, ref: TableRef): Source {
  const { binder, block } = context;
  const name = ref.alias?.name ?? ref.name.at(-1) ?? null;
  if (binder.spec.scopes.fromCanNameArray && lateral && namesArray(binder, lateral, ref)) {
    resolveColumn(binder, lateral, column(ref.name, ref.start), 1);
    return addSource(block, name, openRelation());
  }
  const cte = findCte(binder, ref);
  const table = cte ? null : binder.schema.findTable(ref.name);
  const source = addSource(block, name, cte ?? binder.schema.columnsOf(table));
  if (!cte) {
    source.scan = { source, ref, table, wideReads: [], missed: [] };
    binder.bound.scans.push(source.scan);
  }
  bindSample(context, source, ref.sample);
  return ref.alias?.columns.length ? renameSources(context, source, ref.alias) : source;
}

/** BigQuery's `FROM t, t.items` unnests a column. */
function namesArray(binder: Binder, scope: Scope, ref: TableRef): boolean {
  const sources: Source[] = [];
  for (let level: Scope | null = scope; level; level = level.parent)
    if (level.names) findSources(binder, level.names, ref.name, 1, sources);
  const [first, second] = ref.name;
  // In one pair of backticks, the parts name a table.
  return sources.length > 0 && second !== undefined && second.start !== first?.start;
}

function bindSample({ binder, block, outer }: FromContext, source: Source, sample: Expr | null): void {
  if (!sample) return;
  seal(block, source.position);
  bindExpression(binder, newScope(outer, null, null), sample);
}

function bindDerived(context: FromContext, lateral: Scope | null, derived: DerivedTable): Source {
  const { binder, block, outer } = context;
  const sees = derived.lateral || binder.spec.scopes.subqueriesAreLateral ? lateral : outer;
  const relation = bindQuery(binder, sees, derived.query);
  renameOutputs(relation, derived.alias?.columns ?? NONE);
  forgetRepeatedNames(binder, relation);
  const source = addSource(block, derived.alias?.name ?? unnamedSubquery(context), relation);
  bindSample(context, source, derived.sample);
  return source;
}

/** DuckDB calls them `unnamed_subquery`, `unnamed_subquery2` and so on. Only the first is followed. */
function unnamedSubquery({ binder, block }: FromContext): Source['name'] {
  const name = 'unnamed_subquery';
  const first = binder.spec.scopes.namesUnaliasedSubqueries && block.sources.length === 0;
  return first ? { name, key: name, quote: '', start: 0 } : null;
}

function bindTableFunction(context: FromContext, lateral: Scope | null, item: TableFunction): Source {
  const { binder, block, postponed } = context;
  const { spec } = binder;
  const relation = newRelation(null);
  const add = (name: string, hidden = false): unknown =>
    addQueryOutput(binder, relation, name, spec.names.key(name), hidden);
  for (const call of item.calls) {
    const info = builtinTableFunction(call, spec.name);
    vetCall(binder, call, info !== undefined);
    if (postponed) postponed.push((scope) => bindChildren(binder, scope, call));
    else bindChildren(binder, newScope(lateral, null, null), call);
    if (item.declaredColumns.length > 0) continue;
    const columns = info?.columns ?? (unnestsLiterals(binder, call) ? ['unnest'] : null);
    // PostgreSQL makes columns of a row's fields, and none of the alias.
    const single = info?.scalar && (!binder.spec.columns.functionRowsSpread || columns !== null);
    const namedByAlias = single && item.calls.length === 1 && item.alias?.columns.length === 0;
    if (namedByAlias && item.alias) add(item.alias.name.name, binder.spec.columns.functionKeepsOwnName);
    if (!columns) addGap(relation);
    else if (!namedByAlias || binder.spec.columns.functionKeepsOwnName) for (const name of columns) add(name);
    if (info?.scalar)
      for (const output of [...relation.outputs, ...relation.hidden]) output.expressions = item.calls;
    for (const name of info?.hiddenColumns ?? NONE) add(name, true);
  }
  for (const { name } of item.declaredColumns) add(name);
  if (item.ordinality) add(item.ordinality.name);
  const width = binder.spec.columns.dropsSurplusNames
    ? relation.outputs.length + relation.gaps.length
    : undefined;
  renameOutputs(relation, item.alias?.columns ?? NONE, width);
  return addSource(block, item.alias?.name ?? item.calls[0]?.name ?? null, relation);
}

function unnestsLiterals(binder: Binder, { name, args }: Call): boolean {
  const [list] = args;
  if (!binder.spec.columns.unnestNamesItsColumn || name.key !== 'unnest' || args.length > 1) return false;
  return (
    list?.kind === 'construct' &&
    list.form === 'array' &&
    list.operands.every(({ kind }) => kind === 'literal')
  );
}
