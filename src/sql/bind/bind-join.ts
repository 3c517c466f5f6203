import { NONE } from '../syntax/build.js';
import type { FromItem, Identifier, Join } from '../syntax/tree.js';
import { bindExpression } from './bind-expression.js';
import {
  addCondition,
  bindFromClause,
  bindFromItem,
  type FromContext,
  renameSources,
  seal,
} from './bind-from.js';
import { addQueryOutput, type Binder, type Names, newScope, type Scope } from './binder.js';
import type { Slot, Source } from './bound-query.js';
import { commonType, commonTypeOf } from './column-types.js';
import { findColumns, listColumns, sourcesOf } from './names.js';
import { newRelation } from './relation.js';
import { addSource, noteMiss, readSlot, readWhole } from './source.js';

type JoinColumn = Pick<Identifier, 'name' | 'key' | 'start'>;

export function bindJoin(context: FromContext, lateral: Scope | null, join: Join): Names {
  if (!join.alias) return bindSides(context, lateral, join);
  return renameSources(context, bindGroup(context, lateral, { ...join, alias: null }), join.alias);
}

/** SQLite makes a subquery of a join in parentheses, so its conditions see only its own tables. */
function bindGroup(context: FromContext, lateral: Scope | null, item: FromItem): Names {
  const { binder, outer, block, postponed } = context;
  return postponed && item.kind === 'join'
    ? bindFromClause(binder, outer, block, item)
    : bindFromItem(context, lateral, item);
}

function bindSides(context: FromContext, lateral: Scope | null, join: Join): Names {
  const { binder, block, outer, postponed } = context;
  const { type, on } = join;
  binder.bound.joins.push(join.start);
  const start = block.sources.length;
  const left = bindFromItem(context, lateral, join.left);
  const middle = block.sources.length;
  const right = bindGroup(context, newScope(lateral, null, left), join.right);
  const end = block.sources.length;
  if (join.asof || type === 'positional') seal(block, start);

  const sides: Names = { kind: 'joined', left, right, merged: null, swapped: false };
  if (on && postponed) postponed.push((scope) => bindExpression(binder, scope, on));
  else if (on)
    bindExpression(
      binder,
      newScope(binder.spec.scopes.joinConditionsAreLateral ? lateral : outer, block, sides),
      on,
    );
  const shared = join.natural ? naturalColumns(binder, left, right, join.start) : join.using;
  const equated: [Slot, Slot][] = [];
  const merged = shared.length > 0 ? mergeColumns(context, join, shared, left, right, equated) : null;

  // The condition restricts only a side whose unmatched rows are dropped.
  const keepsLeft = type === 'left' || type === 'full' || type === 'anti';
  const keepsRight = type === 'right' || type === 'full';
  const outerSides = type === 'left' || keepsRight ? { start, middle, end } : null;
  if (on || merged)
    addCondition(
      block,
      'join',
      keepsLeft ? middle : start,
      keepsRight ? middle : end,
      on,
      equated,
      outerSides,
    );
  if (keepsRight || type === 'positional') markOptional(block.sources.slice(start, middle));
  if (keepsLeft || type === 'positional') markOptional(block.sources.slice(middle, end));

  if (type === 'semi' || type === 'anti') {
    for (const source of block.sources.slice(middle, end)) source.filtersOnly = true;
    return left;
  }
  const swapped = binder.spec.columns.rightJoinListsRightFirst && type === 'right';
  return merged ? { kind: 'joined', left, right, merged, swapped } : sides;
}

function markOptional(sources: readonly Source[]): void {
  for (const source of sources) source.optional = true;
}

function mergeColumns(
  { binder, block }: FromContext,
  join: Join,
  shared: readonly JoinColumn[],
  left: Names,
  right: Names,
  equated: [Slot, Slot][],
): Source {
  const relation = newRelation(null);
  for (const column of shared) {
    if (binder.spec.names.caseRulesVary) binder.spellings.push(column.name);
    const lefts = readColumn(binder, left, column);
    const rights = readColumn(binder, right, column);
    const output = addQueryOutput(binder, relation, lefts[0]?.output?.name ?? column.name, column.key);
    const [one, other] = [lefts[0], rights[0]];
    // With no catalog, a side can have several candidates. With one, SQLite takes the first and others refuse.
    if (!one || !other || (binder.schema.catalog && lefts.length + rights.length > 2)) {
      for (const slot of [...lefts, ...rights]) slot.uses++;
      continue;
    }
    if (lefts.length === 1) for (const slot of rights) equated.push([one, slot]);
    else if (rights.length === 1) for (const slot of lefts) equated.push([slot, other]);
    if (!commonType(one.type, other.type)) continue;
    output.slots = join.type === 'full' ? [...lefts, ...rights] : join.type === 'right' ? rights : lefts;
    output.type = commonTypeOf(output.slots);
  }
  const merged = addSource(block, null, relation);
  merged.renames = NONE;
  if (join.asof) seal(block, merged.position);
  return merged;
}

function readColumn(binder: Binder, names: Names, { key, start }: JoinColumn): Slot[] {
  const found: Slot[] = [];
  findColumns(binder, names, key, found);
  for (const slot of found) readSlot(slot, start, 0);
  if (found.length === 0) for (const source of sourcesOf(names)) noteMiss(source, key, start);
  return found.some((slot) => slot.certain) ? found.filter((slot) => slot.certain) : found;
}

/** The names that both sides have. Where a side has unknown columns, it reads all that they could match. */
function naturalColumns(binder: Binder, left: Names, right: Names, start: number): JoinColumn[] {
  const describe = (side: Names): NaturalSide => {
    const listed = listColumns(binder, side);
    const known = listed.flatMap((slot) =>
      'key' in slot && slot.key !== null ? [{ name: slot.name ?? slot.key, key: slot.key, start }] : [],
    );
    return { side, known, open: known.length < listed.length, keys: new Set(known.map(({ key }) => key)) };
  };
  const [lefts, rights] = [describe(left), describe(right)];
  for (const [one, other] of [
    [lefts, rights],
    [rights, lefts],
  ] as const) {
    if (one.open) for (const source of sourcesOf(other.side)) readWhole(source, start);
    else
      for (const column of one.known) if (!other.keys.has(column.key)) readColumn(binder, other.side, column);
  }
  const shared = lefts.known.filter(({ key }) => rights.keys.has(key));
  if (lefts.open || rights.open) shared.push(...presumedColumns(binder, left, right, start));
  return [...new Map(shared.map((column) => [column.key, column])).values()];
}

interface NaturalSide {
  readonly side: Names;
  readonly known: readonly JoinColumn[];
  readonly keys: ReadonlySet<string>;
  readonly open: boolean;
}

/** With no catalog, the columns that the rules say both sides have. */
function presumedColumns(binder: Binder, left: Names, right: Names, start: number): JoinColumn[] {
  const has = (names: Names, key: string): boolean => {
    const found: Slot[] = [];
    findColumns(binder, names, key, found);
    return found.some((slot) => slot.certain);
  };
  const keys = sourcesOf(left, sourcesOf(right)).flatMap(({ scan }) =>
    scan?.table ? binder.presumed(scan.table) : NONE,
  );
  return keys.filter((key) => has(left, key) && has(right, key)).map((key) => ({ name: key, key, start }));
}
