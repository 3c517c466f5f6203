// Which row a citation's value comes from. Its query is run once more, with that row's key among the outputs.

import { groupsOf } from '../../common/collections.js';
import type { Json } from '../../common/json.js';
import type { Reader } from '../../reads/reader.js';
import { bind } from '../../sql/bind/bind.js';
import type { BoundQuery, Output, Slot } from '../../sql/bind/bound-query.js';
import { createSchema, type Schema } from '../../sql/bind/schema.js';
import type { Catalog, CatalogTable } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import * as build from '../../sql/syntax/build.js';
import { nameKey } from '../../sql/syntax/names.js';
import { parse } from '../../sql/syntax/parse.js';
import type { Identifier, Select } from '../../sql/syntax/tree.js';
import { mayRead } from '../declarations/bound-write.js';
import { columnsNamed } from '../target/row-change.js';
import { cellsOf } from '../target/rows.js';
import { type Cell, specOf } from '../values/column-spec.js';
import type { Naming } from './row-labels.js';

const schemas = new WeakMap<Catalog, Schema>();

function bound(sql: string, catalog: Catalog): BoundQuery {
  const schema = schemas.get(catalog) ?? createSchema(catalog.dialect, catalog, []);
  schemas.set(catalog, schema);
  return bind(parse(sql, catalog.dialect), schema, () => []);
}

/** From an output down to the stored column that it shows. Null where a step on the way merges rows. */
function slotsUnder(start: Output | undefined): Slot[] | null {
  const slots: Slot[] = [];
  for (let output = start ?? null; output; output = slots.at(-1)?.output ?? null) {
    const [slot] = output.slots;
    const { block } = output.relation;
    if (!slot?.source.name || !block || block.grouped || block.select.distinct) return null;
    slots.push(slot);
    if (slot.source.scan) return slots;
  }
  return null;
}

/** Adds the columns to each SELECT on the way up, and so to the end of the query's outputs. */
function carryUp(slots: readonly Slot[], columns: readonly string[], dialect: Dialect): void {
  const named = (name: string): Identifier => ({ ...build.identifier(name), key: nameKey(name, dialect) });
  let names = columns.map(named);
  for (const [depth, { source }] of slots.toReversed().entries()) {
    const aliases = names.map((_, index) => named(`countersign_${depth}_${index}`));
    const items = names.map((name, index) =>
      build.selectItem(build.column([source.name as Identifier, name]), aliases[index]),
    );
    const select = source.block.select as build.Draft<Select>;
    select.items = [...select.items, ...items];
    names = aliases;
  }
}

/** Those outputs, gathered by the read of a table that they show a column of. */
export function outputsByRow(sql: string, catalog: Catalog, positions: readonly number[]): number[][] {
  const { outputs } = bound(sql, catalog).result;
  const readOf = (position: number): string =>
    slotsUnder(outputs[position])
      ?.map(({ source }) => source.position)
      .join() ?? `output ${position}`;
  return groupsOf(positions, readOf);
}

export const ownKeyOf = ({ primaryKey, uniqueKeys }: CatalogTable): readonly string[] =>
  primaryKey.length > 0 ? primaryKey : (uniqueKeys[0] ?? []);

export interface CitedValue {
  readonly sql: string;
  readonly row: readonly Json[];
  /** The output that shows a stored column of `table` unchanged. */
  readonly position: number;
  readonly table: CatalogTable;
}

/** Null where the query merges rows, or the proposer may not read the key. */
export async function citedKey(
  { looker, catalog, access }: Naming,
  reader: Reader,
  { sql, row, position, table }: CitedValue,
): Promise<Cell[] | null> {
  const { dialect } = catalog;
  // A row with no key is still told from others' by what it refers to.
  const own = ownKeyOf(table);
  const names = own.length > 0 ? own : [...new Set(table.foreignKeys.flatMap(({ columns }) => columns))];
  if (names.length === 0 || !names.every((name) => mayRead(access, table, name))) return null;
  const { query, result } = bound(sql, catalog);
  const slots = slotsUnder(result.outputs[position]);
  if (!slots) return null;
  carryUp(slots, names, dialect);
  const checked = (await reader.inspect({ sql: query, caller: access.caller })).query;
  const [again, another] = (checked && (await looker.read(checked.sql, checked.parameters, 2))) ?? [];
  if (!again || another || JSON.stringify(again[position]) !== JSON.stringify(row[position])) return null;
  const cells = cellsOf(
    columnsNamed(table, names).map((column) => specOf(column, dialect)),
    again.slice(-names.length),
  ).filter(({ value }) => value !== null);
  return cells.length > 0 ? cells : null;
}
