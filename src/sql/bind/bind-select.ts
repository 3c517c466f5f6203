import { NONE } from '../syntax/build.js';
import { forEachInWindow } from '../syntax/children.js';
import { outputName } from '../syntax/names.js';
import type { Expr, GroupBy, OrderItem, Select, SelectItem } from '../syntax/tree.js';
import { bindExpression } from './bind-expression.js';
import { addCondition, bindFromClause, seal } from './bind-from.js';
import { expandStar } from './bind-star.js';
import { addQueryOutput, type Binder, newScope, type Scope, spend } from './binder.js';
import type { Block, Output, Relation, Slot } from './bound-query.js';
import { columnOf, commonTypeOf, literalType } from './column-types.js';
import { addGap, indexOf, newRelation, openRelation, placedCount } from './relation.js';
import { resolveColumn } from './resolve-column.js';
import { computeOnOutput } from './source.js';
import { spreads } from './spreads.js';

const NO_SLOTS: ReadonlySet<Slot> = new Set();

export function bindSelect(
  binder: Binder,
  outer: Scope | null,
  select: Select,
  order: readonly OrderItem[],
  rowsOnly: boolean,
): Relation {
  const { aliasesVisibleFrom } = binder.spec.scopes;
  const block: Block = {
    select,
    order,
    sources: [],
    conditions: [],
    aggregates: [],
    grouped: select.groupBy !== null || select.having !== null,
    groupKeys: NO_SLOTS,
    windows: [],
    windowed: select.qualify !== null,
  };
  binder.bound.blocks.push(block);
  const scope = newScope(outer, block, select.from && bindFromClause(binder, outer, block, select.from));
  if (select.sample) {
    seal(block, 0);
    bindExpression(binder, scope, select.sample);
  }

  const relation = newRelation(block);
  const aliases = new Map<string, Output>();
  if (aliasesVisibleFrom === 'select') scope.aliases = aliases;
  const sortsByName = order.every(({ expr }) => expr.kind === 'column');
  const starsUnread = rowsOnly && !select.distinct && !block.grouped && !block.windowed && sortsByName;
  for (const item of select.items) {
    // DuckDB's `* AS name` renames every column, so none is known by its own name.
    if (item.expr.kind !== 'star' || item.alias) bindItem(binder, scope, item, relation, aliases);
    else if (!starsUnread || item.expr.replace.length + item.expr.rename.length > 0)
      expandStar(binder, scope, item.expr, relation);
  }

  if (aliasesVisibleFrom === 'where') scope.aliases = aliases;
  if (select.where) {
    bindExpression(binder, scope, select.where);
    addCondition(block, 'where', 0, block.sources.length, select.where);
  }
  scope.aliases = aliases;
  if (select.groupBy) block.groupKeys = bindGroupBy(binder, scope, select.groupBy, relation);
  if (!binder.spec.scopes.expressionsSeeItems) scope.aliases = null;
  if (select.having) {
    scope.aliasesFirst = binder.spec.scopes.havingPrefersAliases;
    scope.keysOnly = binder.spec.scopes.havingSeesOnlyKeys;
    bindExpression(binder, scope, select.having);
    scope.aliasesFirst = scope.keysOnly = false;
    addCondition(block, 'having', 0, block.sources.length, select.having);
  }
  for (const { spec } of select.windows) forEachInWindow(spec, (expr) => bindExpression(binder, scope, expr));
  if (select.qualify) bindExpression(binder, scope, select.qualify);
  for (const expr of select.distinctOn) bindSortKey(binder, scope, expr, relation, aliases);
  for (const { expr } of order) bindSortKey(binder, scope, expr, relation, aliases);

  relation.stopsFilters = select.distinctOn.length > 0;
  return select.valueTable ? openRelation() : relation;
}

function bindItem(
  binder: Binder,
  scope: Scope,
  item: SelectItem,
  relation: Relation,
  aliases: Map<string, Output>,
): void {
  const { expr, alias } = item;
  const { spec } = binder;
  let slots: readonly Slot[] = NONE;
  if (expr.kind === 'column') slots = resolveColumn(binder, scope, expr, 0);
  else bindExpression(binder, scope, expr);
  if (expr.kind === 'cast') slots = columnOf(binder.bound, expr);
  // The engine may drop the alias of an item that gives several columns.
  const spread = expr.kind !== 'column' && spreads(binder, expr);
  if (spread) addGap(relation);
  const last = expr.kind === 'column' ? expr.parts.at(-1) : undefined;
  const name = (alias ?? last)?.name ?? outputName(item, spec.name);
  const key = (alias ?? last)?.key ?? (name === null ? null : spec.names.key(name));
  const output = addQueryOutput(binder, relation, spread ? null : name, spread ? null : key);
  output.slots = slots;
  if (slots.length > 0) output.type = commonTypeOf(slots);
  else {
    output.expressions = [expr];
    output.type = literalType(expr, spec.name);
  }
  if (!alias) return;
  const earlier = aliases.get(alias.key);
  // Engines differ on which of two like-named aliases is meant, so the name leads to neither.
  if (earlier) for (const each of [earlier, output]) computeOnOutput(each);
  aliases.set(alias.key, earlier ? addQueryOutput(binder, newRelation(null), name, key) : output);
}

function bindGroupBy(binder: Binder, scope: Scope, groupBy: GroupBy, relation: Relation): ReadonlySet<Slot> {
  if (groupBy.modifier === 'ALL') return new Set(relation.outputs.flatMap((output) => output.slots));
  const keys = new Set<Slot>();
  let plain = groupBy.modifier !== 'WITH ROLLUP';
  for (const expr of groupBy.items) {
    const position = ordinal(expr);
    if (expr.kind === 'column') for (const slot of resolveColumn(binder, scope, expr, 0)) keys.add(slot);
    else if (position === null) bindExpression(binder, scope, expr);
    else if (position < placedCount(relation))
      for (const slot of relation.outputs[position]?.slots ?? NONE) keys.add(slot);
    if (expr.kind === 'construct' && ['rollup', 'cube', 'grouping sets'].includes(expr.form)) plain = false;
  }
  if (!plain) return NO_SLOTS;
  // The other engines refuse to show a column that the keys do not determine, however those are spelt.
  if (!binder.spec.scopes.allowsUngroupedColumns)
    for (const output of relation.outputs) for (const slot of output.slots) keys.add(slot);
  return keys;
}

function ordinal(expr: Expr): number | null {
  return expr.kind === 'literal' && expr.type === 'number' && /^\d+$/.test(expr.value)
    ? Number(expr.value) - 1
    : null;
}

/** A bare name in ORDER BY or DISTINCT ON is a column of the result before it is one of a table. */
function bindSortKey(
  binder: Binder,
  scope: Scope,
  expr: Expr,
  relation: Relation,
  aliases: ReadonlyMap<string, Output>,
): void {
  if (expr.kind === 'column' && expr.parts.length === 1) {
    const key = expr.parts[0]?.key ?? '';
    const shown = indexOf(relation).get(key);
    const ownColumn = shown?.slots.some((slot) => slot.key === key && slot.source.block === scope.block);
    const alias = aliases.get(key);
    if (shown && (alias || ownColumn || binder.spec.scopes.sortPrefersAnyOutput)) {
      if (binder.spec.names.caseRulesVary) binder.spellings.push(expr.parts[0]?.name ?? '');
      computeOnOutput(shown);
      if (alias) computeOnOutput(alias);
      return;
    }
  } else if (expr.kind === 'literal' || expr.kind === 'unary' || expr.kind === 'construct') {
    // A position, `ALL`, or either of them in some wrapping that the engine sees through.
    const sorted = relation.gaps.length === 0 ? relation.outputs[ordinal(expr) ?? -1] : undefined;
    if (!sorted) spend(binder, relation.outputs.length);
    for (const output of sorted ? [sorted] : relation.outputs) computeOnOutput(output);
  }
  bindExpression(binder, scope, expr);
}
