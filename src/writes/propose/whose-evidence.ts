// Evidence from a row that belongs to another row of the target's table vouches for nothing.
import { UnfitValue } from '../../codecs/codec.js';
import { fullName } from '../../sql/catalog.js';
import type { Voucher } from '../attachment.js';
import type { BoundStep } from '../declarations/bound-write.js';
import { expectsAnothers, rowsLookedUp } from '../labels/cited-rows.js';
import { ANOTHERS_ROW, type CitedRow } from '../labels/named-row.js';
import { areAnothers } from '../labels/own-values.js';
import { pathsBetween } from '../labels/owner-paths.js';
import type { Naming } from '../labels/row-labels.js';
import { cellNamed, specOf } from '../values/column-spec.js';
import { withoutCurrency } from '../values/money.js';
import { carryOver } from '../values/normalise.js';
import type { Draft } from './draft.js';

/** A value whose evidence is another's. */
export interface Stray {
  /** As the agent counts its rows. */
  readonly row: number;
  readonly field: string;
  readonly cited: CitedRow;
}

/** All that the agent is told. */
export const anothersFlaw = ({ table }: BoundStep): string =>
  `${ANOTHERS_ROW} of ${fullName(table)} than the one that you change`;

/** Names the rows that were looked up, and takes from those that are another's their say. */
export async function checkSourceRows(
  naming: Naming,
  step: BoundStep,
  rows: readonly Draft[],
): Promise<Stray[]> {
  const strays: Stray[] = [];
  for (const { source, column } of step.fields) {
    // The card shows no look-up of many rows, so theirs are named only where one can be another's.
    const isOfUse =
      source &&
      (rows.length === 1 ||
        (step.key.length > 0 && pathsBetween(source.table, step.table, naming.catalog).length > 0));
    const read = rows.flatMap((row) =>
      row.sources
        .filter(({ field }) => field === column.name)
        .map(({ match }) => ({ row, where: match, key: row.key })),
    );
    if (!isOfUse || read.length === 0) continue;
    for (const [index, cited] of (await rowsLookedUp(naming, step, source, read)).entries()) {
      const { row } = read[index] as (typeof read)[number];
      row.citations = row.citations.map((citation) =>
        citation.speaksFor[0]?.field === column.name
          ? {
              ...citation,
              rows: [cited],
              ...(cited.isAnothers && { speaksFor: [{ field: column.name, column: null }] }),
            }
          : citation,
      );
      if (cited.isAnothers) strays.push({ row: row.number, field: column.name, cited });
    }
  }
  return strays;
}

/** The same for the stored columns that a step's query shows. */
export async function checkQueryRows(
  naming: Naming,
  step: BoundStep,
  vouchers: readonly Voucher[],
  rows: readonly Draft[],
): Promise<Stray[]> {
  const { tables, dialect } = naming.catalog;
  const strays: Stray[] = [];
  for (const voucher of vouchers) {
    const field = step.fields.find(({ column }) => column.name === voucher.field);
    const [origin] = tables
      .filter((table) => voucher.column?.startsWith(`${fullName(table)}.`))
      .flatMap((table) =>
        table.columns
          .filter(({ name }) => `${fullName(table)}.${name}` === voucher.column)
          .map((column) => ({ table, column })),
      );
    if (
      !field ||
      !origin ||
      expectsAnothers(step, field, { table: origin.table, column: origin.column.name })
    )
      continue;
    const column = specOf(origin.column, dialect);
    const shown = rows.map(({ key, values }) => {
      const value = carryOver(
        withoutCurrency(cellNamed(values, voucher.field)?.value ?? null, field.column),
        column,
      );
      return { key, value: value instanceof UnfitValue ? null : value };
    });
    const verdicts = await areAnothers(naming, origin.table, column, step.table, shown);
    const cited = { table: fullName(origin.table), key: {}, label: null, owners: [], isAnothers: true };
    for (const [index, { number }] of rows.entries())
      if (verdicts[index]) strays.push({ row: number, field: voucher.field, cited });
  }
  return strays;
}
