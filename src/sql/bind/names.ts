// Look-ups in the names that a FROM clause gives.
import { splitCatalog } from '../catalog.js';
import type { Identifier } from '../syntax/tree.js';
import { type Binder, type Names, spend } from './binder.js';
import type { Slot, Source } from './bound-query.js';
import { indexOf, NO_KEYS } from './relation.js';
import { findSlot, slotFor } from './source.js';

/** What passing one source costs a look-up, in columns. */
const STEP = 1 / 8;

/** The unknown columns of a source, less some names. */
export interface OpenColumns {
  readonly open: Source;
  readonly except: ReadonlySet<string>;
}

export type ListedColumn = Slot | OpenColumns;

/** Adds to `found` each column that an unqualified name is, or may be. */
export function findColumns(binder: Binder, names: Names, key: string, found: Slot[]): void {
  const source = names.kind === 'source' ? names : names.merged;
  const slot = source && findSlot(binder, source, key);
  if (slot) found.push(slot);
  else if (names.kind === 'joined') {
    spend(binder, STEP);
    findColumns(binder, names.left, key, found);
    findColumns(binder, names.right, key, found);
  }
}

export function sourcesOf(names: Names | null, sources: Source[] = []): Source[] {
  if (names?.kind === 'source') sources.push(names);
  else if (names) sourcesOf(names.right, sourcesOf(names.left, sources));
  return sources;
}

/** Whether the first `count` parts name this source: `t`, `schema.t` or `database.schema.t`. */
export function answersTo(
  binder: Binder,
  source: Source,
  parts: readonly Identifier[],
  count: number,
): boolean {
  const last = parts[count - 1];
  const { schema } = binder;
  if (!source.name || !last || schema.tableKey(source.name) !== schema.tableKey(last)) return false;
  if (count === 1) return true;
  const { scan } = source;
  if (!scan) return false;
  if (!scan.ref.alias) {
    const [, inCatalog] = binder.spec.names.schemasHoldCatalogs ? splitCatalog(scan.table?.schema ?? '') : [];
    if (count === 2 && inCatalog !== undefined) return parts[0]?.key === inCatalog;
    return schema.findTable(parts.slice(0, count)) === scan.table;
  }
  const named = [...parts.slice(0, count - 1), ...scan.ref.name.slice(-1)];
  return binder.spec.scopes.schemaMayQualifyAlias && schema.findTable(named) === scan.table;
}

/** Adds to `found` each source that the first `count` parts name. */
export function findSources(
  binder: Binder,
  names: Names,
  parts: readonly Identifier[],
  count: number,
  found: Source[],
): void {
  if (names.kind === 'joined') {
    spend(binder, STEP);
    findSources(binder, names.left, parts, count, found);
    findSources(binder, names.right, parts, count, found);
  } else if (answersTo(binder, names, parts, count)) found.push(names);
  else if (names.renames && binder.spec.scopes.seesInsideAliasedJoin)
    for (const inner of names.renames) findSources(binder, inner, parts, count, found);
}

/** The columns that `*` gives, in the engine's order. */
export function listColumns(binder: Binder, names: Names): ListedColumn[] {
  if (names.kind === 'source') return listSource(binder, names);
  const left = listColumns(binder, names.left);
  const right = listColumns(binder, names.right);
  spend(binder, (left.length + right.length) / 8);
  const { merged } = names;
  if (!merged) return left.concat(right);
  const index = indexOf(merged.relation);
  const mergedSlot = (column: ListedColumn): Slot | null => {
    const output = 'key' in column && column.key !== null && index.get(column.key);
    return output ? slotFor(merged, output) : null;
  };
  const rest = (columns: ListedColumn[]): ListedColumn[] =>
    columns
      .filter((column) => !mergedSlot(column))
      .map((column) =>
        'open' in column ? { ...column, except: new Set([...column.except, ...index.keys()]) } : column,
      );
  const [first, second] = names.swapped ? [right, left] : [left, right];
  const others = [...rest(first), ...rest(second)];
  const unknown = others.filter((column) => 'open' in column);
  // Unknown columns go first, so that no position is trusted.
  if (unknown.length > 0)
    return [...unknown, ...listSource(binder, merged), ...others.filter((column) => 'key' in column)];
  switch (binder.spec.columns.mergedOrder) {
    case 'in-place':
      return [...left.map((column) => mergedSlot(column) ?? column), ...rest(right)];
    case 'first-by-table':
      return [...first.flatMap((column) => mergedSlot(column) ?? []), ...others];
    case 'first-as-listed':
      return [...listSource(binder, merged), ...others];
  }
}

function listSource(binder: Binder, source: Source): ListedColumn[] {
  const { outputs, gaps } = source.relation;
  spend(binder, outputs.length + 1);
  const gap = gaps[0];
  // Past a gap, a name may belong to one of the unknown columns, so all is left to look-ups by name.
  if (!gap) return outputs.map((output) => slotFor(source, output));
  return [
    ...outputs.slice(0, gap.at).map((output) => slotFor(source, output)),
    { open: source, except: NO_KEYS },
  ];
}
