// What is printed differently from how the agent wrote it.
import type { Output, Slot, Source } from '../sql/bind/bound-query.js';
import type { Substitutions } from '../sql/print/substitutions.js';
import { column, identifier, selectItem } from '../sql/syntax/build.js';
import type { SelectItem, Star, TableRef } from '../sql/syntax/tree.js';
import type { Inspection } from './check.js';

export function substitutionsFor(inspection: Inspection): Substitutions {
  const { bound, schema, scans, replacements } = inspection;
  // In DuckDB, `a.t` is ambiguous where the database's file is named like the schema.
  const database = schema.dialect === 'duckdb' ? schema.catalog?.database : undefined;
  const tables = new Map<TableRef, readonly string[]>();
  for (const { scan, table } of scans) {
    const { name } = scan.ref;
    if (schema.catalog)
      tables.set(scan.ref, database ? [database, table.schema, table.name] : [table.schema, table.name]);
    else if (name.length === 1) tables.set(scan.ref, [table.schema, name[0]?.name ?? '']);
  }
  for (const [ref, name] of bound.respelt) tables.set(ref, [name]);
  for (const [ref, text] of bound.quotedStrings) if (!replacements.has(ref)) replacements.set(ref, text);
  return { tables, expressions: replacements, stars: expandedStars(inspection) };
}

/** Under row or column rules a star lists the columns that were checked, so one added since changes nothing. */
function expandedStars({ bound, scans }: Inspection): Map<Star, readonly SelectItem[]> {
  const stars = new Map<Star, readonly SelectItem[]>();
  if (!scans.some(({ rules }) => rules.blocks.length + rules.filters.length > 0)) return stars;
  for (const [star, columns] of bound.stars) {
    if (star.kind !== 'star' || !columns?.some((each) => storedSlot(each)?.source.scan)) continue;
    const repeated = repeatedKeys(columns);
    const items = columns.flatMap((each) => itemFor(each, repeated) ?? []);
    if (items.length === columns.length) stars.set(star, items);
  }
  return stars;
}

function repeatedKeys(columns: readonly (Slot | Output)[]): Set<string | null> {
  const seen = new Set<string | null>();
  const repeated = new Set<string | null>();
  for (const { key } of columns) (seen.has(key) ? repeated : seen).add(key);
  return repeated;
}

/**
 * The column of a FROM item behind a star's column, through `USING` and `RENAME`. It never looks inside a
 * subquery: out here, the name of a table in there would mean an outer query's table.
 */
function storedSlot(given: Slot | Output): Slot | null {
  if ('source' in given && (given.source.name || !given.source.renames)) return given;
  const shown = ('source' in given ? given.output : given)?.slots;
  return shown?.length === 1 && shown[0] ? storedSlot(shown[0]) : null;
}

function itemFor(given: Slot | Output, repeated: ReadonlySet<string | null>): SelectItem | null {
  if (given.name === null) return null;
  const name = identifier(given.name);
  const replacement = 'expressions' in given ? given.expressions[0] : undefined;
  if (replacement) return selectItem(replacement, name);
  const slot = storedSlot(given);
  if (!slot?.name) return null;
  const { name: qualifier, scan, renames } = slot.source;
  if (!qualifier) return repeated.has(slot.key) ? null : selectItem(column([identifier(slot.name)]), name);
  const schema =
    scan?.table && !scan.ref.alias && !renames && scan.ref.name.length > 1
      ? [identifier(scan.table.schema)]
      : [];
  const twin = schema.length > 0 && hasNamesake(slot.source);
  return selectItem(column([...(twin ? schema : []), qualifier, identifier(slot.name)]), name);
}

const namesakes = new WeakMap<Source, boolean>();

function hasNamesake(source: Source): boolean {
  const found =
    namesakes.get(source) ??
    source.block.sources.some((other) => other !== source && other.name?.key === source.name?.key);
  namesakes.set(source, found);
  return found;
}
