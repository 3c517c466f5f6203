// Stars: which columns they read, and which they give.
import { column } from '../syntax/build.js';
import type { ColumnRef, Columns, Identifier, Star } from '../syntax/tree.js';
import { bindChildren, bindExpression } from './bind-expression.js';
import { addQueryOutput, type Binder, type Scope, spend } from './binder.js';
import type { Output, Relation, Slot, Source } from './bound-query.js';
import {
  answersTo,
  findSources,
  type ListedColumn,
  listColumns,
  type OpenColumns,
  sourcesOf,
} from './names.js';
import { addGap, addGapShowing, newRelation } from './relation.js';
import { readIfColumn, resolveColumn } from './resolve-column.js';
import { computeOnRow, couldBeMadeUp, findSlot, readSlot, readWhole } from './source.js';

/** Adds to `relation` an output that shows `slot`. */
export function showSlot(binder: Binder, relation: Relation, slot: Slot): Output {
  const output = addQueryOutput(binder, relation, slot.name, slot.key);
  output.slots = [slot];
  output.type = slot.type;
  return output;
}

/** A star in a select list. */
export function expandStar(binder: Binder, scope: Scope, star: Star, relation: Relation): void {
  bindChildren(binder, scope, star);
  const columns = coveredColumns(binder, scope, star);
  if (!columns) {
    binder.bound.stars.set(star, null);
    addGap(relation);
    return;
  }
  spend(binder, columns.length * (star.exclude.length + star.replace.length + star.rename.length));
  const alone = columns.filter((each) => 'open' in each).length === 1;
  const gapsBefore = relation.gaps.length;
  if (editsUnclearNames(star, columns)) addGap(relation);
  const given: (Slot | Output)[] = [];
  const replaced = new Set<string>();
  for (const listed of columns) {
    if ('open' in listed) {
      expandOpen(binder, star, listed, relation, alone);
      continue;
    }
    const matches = (ref: ColumnRef): boolean =>
      ref.parts.at(-1)?.key === listed.key && owns(binder, ref, listed.source);
    if (star.exclude.some(matches)) continue;
    const replacement = star.replace.find((each) => each.column.key === listed.key);
    if (replacement && !replaced.has(replacement.column.key)) {
      replaced.add(replacement.column.key);
      const output = addQueryOutput(binder, relation, listed.name, listed.key);
      output.expressions = [replacement.expr];
      given.push(output);
      continue;
    }
    readSlot(listed, star.start, 0);
    const output = showSlot(binder, relation, listed);
    const renamed = star.rename.find((each) => matches(each.column))?.to;
    if (renamed) Object.assign(output, { name: renamed.name, key: renamed.key });
    given.push(renamed ? output : listed);
  }
  binder.bound.stars.set(star, relation.gaps.length === gapsBefore ? given : null);
}

function expandOpen(
  binder: Binder,
  star: Star,
  listed: OpenColumns,
  relation: Relation,
  alone: boolean,
): void {
  const keysIn = (refs: readonly ColumnRef[]): string[] =>
    refs.filter((ref) => owns(binder, ref, listed.open)).map((ref) => ref.parts.at(-1)?.key ?? '');
  const replaced = star.replace.map((each) => each.column.key);
  const excluded = [...listed.except, ...keysIn(star.exclude)];
  readWhole(listed.open, star.start, new Set(alone ? [...excluded, ...replaced] : excluded));
  const except = new Set([...excluded, ...replaced, ...keysIn(star.rename.map((each) => each.column))]);
  // A renamed column keeps its place, which is unknown, so it could take any later column's name.
  for (const { to } of star.rename) except.add(to.key);
  addGapShowing(relation, listed.open, except);
  for (const { name, key } of [
    ...star.replace.map((each) => each.column),
    ...star.rename.map((each) => each.to),
  ])
    addQueryOutput(binder, relation, name, key);
}

function owns(binder: Binder, ref: ColumnRef, source: Source): boolean {
  return ref.parts.length === 1 || answersTo(binder, source, ref.parts, ref.parts.length - 1);
}

/** The star edits a name that several columns have, or that the engine may have made up. */
function editsUnclearNames(star: Star, columns: readonly ListedColumn[]): boolean {
  const count = (key: string | null): number =>
    columns.filter((each) => 'key' in each && each.key === key).length;
  const qualified = star.exclude.filter((ref) => ref.parts.length > 1).map((ref) => ref.parts.at(-1));
  const edited = [...star.exclude, ...star.rename.map((each) => each.column)].map((ref) => ref.parts.at(-1));
  const isMerged = (name: Identifier | undefined): boolean =>
    columns.some((each) => 'key' in each && each.key === name?.key && each.source.name === null);
  return (
    qualified.some(isMerged) ||
    star.replace.some((each) => count(each.column.key) > 1) ||
    ([...edited, ...star.replace.map((each) => each.column)].some(
      (name) => name && couldBeMadeUp(name.key),
    ) &&
      count(null) > 0)
  );
}

/** Null where the star opens a struct, or names no source. */
function coveredColumns(binder: Binder, scope: Scope, star: Star): ListedColumn[] | null {
  const { qualifier } = star;
  if (qualifier.length === 0) return scope.names ? listColumns(binder, scope.names) : [];
  for (let level: Scope | null = scope; level; level = level.parent) {
    const sources: Source[] = [];
    if (level.names) findSources(binder, level.names, qualifier, qualifier.length, sources);
    if (!sources[0]) continue;
    binder.bound.qualifiers.set(star, { source: sources[0], count: qualifier.length });
    if (level === scope) return sources.flatMap((source) => listColumns(binder, source));
    // An outer source, unless a nearer struct column has the name.
    for (const source of sources) computeOnRow(binder, source, star.start);
    readIfColumn(binder, scope, column(qualifier, star.start));
    return null;
  }
  resolveColumn(binder, scope, column(qualifier, star.start), 1);
  return null;
}

/** A star inside an expression, as in `row(t.*)`. The printer cannot list its columns. */
export function readStar(binder: Binder, scope: Scope, star: Star): void {
  expandStar(binder, scope, star, newRelation(null));
  const given = binder.bound.stars.get(star);
  const slots = (given ?? []).flatMap((each) => ('source' in each ? each : each.slots));
  for (const slot of slots) slot.uses++;
  const edited = [...star.exclude.map((ref) => ref.parts.at(-1)), ...star.replace.map((each) => each.column)];
  const except = new Set(edited.map((name) => name?.key ?? ''));
  for (const source of new Set(slots.map((slot) => slot.source)))
    if (source.scan) readWhole(source, star.start, except);
  if (!given)
    for (const source of sourcesOf(scope.names)) for (const slot of source.slots.values()) slot.uses++;
  binder.bound.stars.set(star, null);
}

/** `COLUMNS(…)` picks columns when the query runs, so it reads all that it could pick. */
export function readColumnsExpression(binder: Binder, scope: Scope, columns: Columns): void {
  const { selector } = columns;
  if (selector.kind === 'star') {
    readStar(binder, scope, selector);
    return;
  }
  bindExpression(binder, scope, selector);
  const listed = selector.kind === 'construct' && selector.form === 'array' ? selector.operands : [selector];
  const names = listed.map((each) => (each !== selector && each.kind === 'literal' ? each.value : null));
  if (names.includes(null)) binder.bound.stars.set(columns, null);
  for (const source of sourcesOf(scope.names)) {
    spend(binder, names.length);
    if (names.includes(null)) computeOnRow(binder, source, columns.start);
    for (const name of names) {
      const slot = name === null ? null : findSlot(binder, source, name.toLowerCase());
      if (slot) readSlot(slot, columns.start, 1);
    }
  }
}
