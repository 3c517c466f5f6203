// Resolves a name in an expression. Engines differ on which of several meanings wins, so every meaning that
// could win counts as read, and only a name with one meaning can carry a filter.
import { fieldCallsFunction } from '../functions/builtins.js';
import { literal, NONE } from '../syntax/build.js';
import type { ColumnRef, Identifier } from '../syntax/tree.js';
import { type Binder, type Names, type Scope, spend } from './binder.js';
import type { Slot, Source } from './bound-query.js';
import { itemNames } from './item-names.js';
import { findColumns, findSources, sourcesOf } from './names.js';
import { computeOnOutput, computeOnRow, findSlot, noteMiss, readSlot } from './source.js';

/** DuckDB calls the function of such a name when no column has it, even if the name is quoted. */
const FALLS_BACK_TO_CALL = /^(current_\w+|session_user|user|localtime(stamp)?)$/;

/** DuckDB gives such names to subqueries and pivots that have no alias, where they hide an outer source's. */
const MADE_UP_SOURCE = /^_*unnamed_(subquery|pivot)\d*$/;

interface Search {
  readonly binder: Binder;
  readonly ref: ColumnRef;
  readonly uses: 0 | 1;
  /** The first meaning found. */
  slots: readonly Slot[] | null;
  ambiguous: boolean;
  /** A meaning that surely exists was found. */
  known: boolean;
}

/** The columns that `ref` surely stands for, or none. `uses` is 0 where the query only shows it. */
export function resolveColumn(binder: Binder, scope: Scope, ref: ColumnRef, uses: 0 | 1): readonly Slot[] {
  const search = searchScopes(binder, scope, ref, uses);
  if (!search.known) noteUnknown(search);
  if (search.ambiguous || !search.slots?.length) return NONE;
  if (binder.spec.scopes.namesUnaliasedSubqueries && MADE_UP_SOURCE.test(ref.parts[0]?.key ?? ''))
    return NONE;
  binder.bound.references.set(ref, search.slots);
  return search.slots;
}

/** Counts as read whatever `ref` could stand for, where it need not stand for anything. */
export function readIfColumn(binder: Binder, scope: Scope, ref: ColumnRef): void {
  // In `x.f()` DuckDB takes a column `x` before a lambda's parameter.
  const { lambdaParameters } = binder;
  binder.lambdaParameters = NONE;
  searchScopes(binder, scope, ref, 1);
  binder.lambdaParameters = lambdaParameters;
}

function searchScopes(binder: Binder, scope: Scope, ref: ColumnRef, uses: 0 | 1): Search {
  const search: Search = { binder, ref, uses, slots: null, ambiguous: false, known: false };
  const first = ref.parts[0] as Identifier;
  const bare = ref.parts.length === 1;
  if (binder.spec.names.caseRulesVary) binder.spellings.push((ref.parts.at(-1) as Identifier).name);
  spend(binder, binder.lambdaParameters.length);
  if (binder.lambdaParameters.includes(first.key)) {
    Object.assign(search, { slots: NONE, known: true });
    if (bare) return search;
  }
  for (let level: Scope | null = scope; level; level = level.parent) {
    if (level.wallsCte) {
      binder.bound.strayNames.push(...ref.parts);
      search.ambiguous ||= search.slots === null;
    }
    const before = search.slots;
    const settled = bare ? searchBare(search, level, first) : searchDotted(search, level, first);
    if (settled || search.slots !== before)
      binder.outermostRead = Math.min(binder.outermostRead, level.depth);
    if (settled) break;
  }
  return search;
}

/** Returns true once a column is found that no scope further out can take the name from. */
function searchBare(search: Search, level: Scope, name: Identifier, whole = true): boolean {
  const { binder } = search;
  const alias = level.aliases?.get(name.key);
  const found: Slot[] = [];
  if (level.names) findColumns(binder, level.names, name.key, found);
  if (alias && level.aliasesFirst && whole) {
    // A grouped column of this name may win instead, but the GROUP BY has read it already.
    computeOnOutput(alias);
    for (const slot of found) slot.uses++;
    search.known = true;
    const agree = found.length === 0 || alias.slots.every((slot) => found.includes(slot));
    offer(search, agree ? alias.slots : NONE);
    search.ambiguous ||= hasRivalItem(binder, level, name.key, true);
    return true;
  }
  if (offerColumns(search, found, whole) && settles(search, level, found)) return true;
  if (level.names) noteMisses(binder, level.names, name);
  if (
    alias &&
    !(found.length > 0 && alias.slots.length > 0 && alias.slots.every((slot) => found.includes(slot)))
  ) {
    computeOnOutput(alias);
    search.known = true;
    offer(search, whole ? alias.slots : NONE);
    search.ambiguous ||= found.length > 0;
    binder.aggregate?.slots.push(...alias.slots);
  }
  if (alias || (search.slots === null && level.parent))
    search.ambiguous ||= hasRivalItem(binder, level, name.key, alias !== undefined);
  if (whole && level.names) offerRows(search, level.names, 1);
  return false;
}

/** Whether the engine could take the name for an item of the select list, other than the alias that was found. */
function hasRivalItem(binder: Binder, { block }: Scope, key: string, aliasFound: boolean): boolean {
  if (!block || !binder.spec.scopes.expressionsSeeItems) return false;
  const { aliases, implied, open } = itemNames(block.select, binder.spec);
  return open || implied.has(key) || (!aliasFound && aliases.has(key));
}

function searchDotted(search: Search, level: Scope, first: Identifier): boolean {
  const { binder, ref } = search;

  for (let count = Math.min(3, ref.parts.length - 1); count > 0 && level.names; count--) {
    const sources: Source[] = [];
    findSources(binder, level.names, ref.parts, count, sources);
    if (sources.length === 0) continue;
    const name = ref.parts[count] as Identifier;
    const found: Slot[] = [];
    for (const source of sources) {
      const slot = findSlot(binder, source, name.key);
      if (slot) found.push(slot);
      else noteMisses(binder, source, name);
      if (!slot?.certain && binder.spec.functions.fieldsCanBeCalls && callsFunction(binder, name)) {
        computeOnRow(binder, source, ref.start);
        binder.bound.hiddenCalls.push(name);
      }
    }
    if (found[0] && search.slots === null)
      binder.bound.qualifiers.set(ref, { source: found[0].source, count });
    if (offerColumns(search, found, count + 1 === ref.parts.length) && settles(search, level, found))
      return true;
    if (binder.spec.scopes.stopsAtNearestTable) return true;
    // With no catalog, the name is taken to be that table's column, not a field of a column named like the table.
    if (found.some((slot) => slot.source.scan)) return false;
  }
  if (!binder.spec.scopes.dotReadsStructFields) return false;
  if (binder.spec.scopes.hasAliasQualifier && first.key === 'alias' && level.block)
    search.ambiguous ||= search.slots === null && hasRivalItem(binder, level, ref.parts[1]?.key ?? '', false);
  if (level.names) offerRows(search, level.names, ref.parts.length);
  if (!binder.schema.catalog && namesOuterSource(search, level)) return false;
  // Where the column has no such field, the engine goes on to an outer table of the column's name.
  return searchBare(search, level, first, false) && outerSources(search, level).length === 0;
}

/** Whether the engine surely takes a column that it has found, and looks no further. */
function settles(search: Search, { keysOnly, block }: Scope, found: readonly Slot[]): boolean {
  if (!keysOnly || found.some((slot) => slot.certain && block?.groupKeys.has(slot)))
    return !found.every(mayBeAbsent);
  search.ambiguous = true;
  return false;
}

/** No catalog lists columns such as `rowid`, and views and some tables lack them. */
const mayBeAbsent = ({ output }: Slot): boolean =>
  output?.stored === null && output.slots.length === 0 && output.relation.hidden.includes(output);

function outerSources({ binder, ref }: Search, level: Scope): Source[] {
  const sources: Source[] = [];
  for (let outer = level.parent; outer && sources.length === 0; outer = outer.parent)
    for (let count = 1; count < ref.parts.length && outer.names; count++)
      findSources(binder, outer.names, ref.parts, count, sources);
  return sources;
}

function namesOuterSource(search: Search, level: Scope): boolean {
  const { binder, ref } = search;
  if (outerSources(search, level).length === 0) return false;
  const found: Slot[] = [];
  if (level.names) findColumns(binder, level.names, (ref.parts[0] as Identifier).key, found);
  for (const slot of found) readSlot(slot, ref.start, 1);
  return found.every((slot) => !slot.certain && isStored(slot));
}

function isStored(slot: Slot): boolean {
  const shown = slot.output?.slots[0];
  return shown ? isStored(shown) : slot.source.scan !== null;
}

export function callsFunction(binder: Binder, name: Identifier): boolean {
  return (
    binder.schema.userFunctions.has(name.name.toLowerCase()) ||
    fieldCallsFunction(name.name, binder.spec.name)
  );
}

function offer(search: Search, slots: readonly Slot[]): void {
  if (search.slots === null) search.slots = slots;
  // A table's column that may exist keeps its claim: a filter on it harms nothing if it does not.
  else if (search.slots.length === 0 || search.slots.some((slot) => slot.certain)) search.ambiguous = true;
}

/** `whole` is false where the name goes on into a field of the column. */
function offerColumns(search: Search, found: Slot[], whole: boolean): boolean {
  if (found.length === 0) return false;
  const { binder } = search;
  if (found.length > 1) spend(binder, found.length);
  const certain = found.length === 1 && found[0]?.certain ? found : found.filter((slot) => slot.certain);
  const meant = certain.length > 0 ? certain : found;
  const uses = whole && search.slots === null && meant.length === 1 ? search.uses : 1;
  for (const slot of certain.some((each) => each.output) ? certain : found) {
    readSlot(slot, search.ref.start, uses);
    slot.readByName = true;
  }
  binder.aggregate?.slots.push(...meant);
  offer(search, whole && (meant.length === 1 || !binder.schema.catalog) ? meant : NONE);
  search.known ||= certain.length > 0;
  return certain.length > 0;
}

function offerRows(search: Search, names: Names, count: number): void {
  const { binder, ref } = search;
  if (!binder.spec.scopes.tableNameIsRow) return;
  const sources: Source[] = [];
  findSources(binder, names, ref.parts, count, sources);
  for (const source of sources) {
    if (search.slots === null) binder.bound.qualifiers.set(ref, { source, count });
    computeOnRow(binder, source, ref.start);
    search.known = true;
    offer(search, NONE);
  }
}

/** The catalog may be older than the table, which could have this column by now. */
function noteMisses(binder: Binder, names: Names, { key, start }: Identifier): void {
  const sources = sourcesOf(names);
  spend(binder, sources.length);
  for (const source of sources) noteMiss(source, key, start);
}

function noteUnknown({ binder, ref, slots }: Search): void {
  const name = ref.parts.at(-1) as Identifier;
  if (
    binder.spec.scopes.unknownNameCanBeCall &&
    FALLS_BACK_TO_CALL.test(name.key) &&
    (slots === null || binder.schema.catalog)
  )
    binder.bound.hiddenCalls.push(name);
  else if (
    slots === null &&
    binder.spec.scopes.unknownQuotedNameIsString &&
    ref.parts.length === 1 &&
    name.quote === '"'
  )
    binder.bound.quotedStrings.set(ref, literal('string', name.name, ref.start));
  else if (slots === null) binder.bound.unknownNames.push(ref);
}
