// Engines run a query's own conditions before a subquery's, so one that fails only on a hidden row tells its value.
import type { BoundQuery, Output, Slot } from '../../sql/bind/bound-query.js';
import type { Schema } from '../../sql/bind/schema.js';
import { type CatalogTable, couldBeView } from '../../sql/catalog.js';
import { canFailEarly, safetyOf } from '../failure/can-fail.js';
import type { PolicedScan } from './scan-subquery.js';

/** It is all scans or none: what fails on one table's row can hang on whether a hidden row of another joins it. */
export function needsFence(
  bound: BoundQuery,
  { spec, catalog }: Schema,
  scans: readonly PolicedScan[],
): boolean {
  if (!scans.some(({ policy }) => policy.rows)) return false;
  const { mergesWronglyUnder } = spec.policy;
  if (mergesWronglyUnder === 'window' && bound.blocks.some(({ windowed }) => windowed)) return true;
  if (mergesWronglyUnder === 'offset' && bound.skipsRows && scans.some(readsOtherTables)) return true;
  return !catalog || scans.some(bringsOwnFailure) || canFailEarly(safetyOf(bound, spec.policy));
}

/** On a connection that is not ours, the fence would not hold. */
export const lacksFenceElsewhere = ({ spec: { policy }, catalog, dialect }: Schema): boolean =>
  policy.fenceNeedsSettings || (policy.fence === null && catalog?.dialect === dialect);

export const readsOtherTables = ({ policy }: PolicedScan): boolean => Boolean(policy.rows?.tables.length);

/** A view, a computed column, a mask and a policy all hold expressions that the query's text does not show. */
function bringsOwnFailure({ scan, policy }: PolicedScan): boolean {
  if (policy.rows?.canFail || couldBeView(policy.table as CatalogTable)) return true;
  for (const { output, name } of scan.source.slots.values())
    if (
      output?.stored?.expression ||
      (policy.masks.size > 0 && policy.masks.get(name?.toLowerCase() ?? '')?.canFail)
    )
      return true;
  return false;
}

/** Unless a fence keeps it from merging the subquery, MariaDB can give one name to all items that show a mask. */
export function showsMaskTwice({ result }: BoundQuery, { scan, policy }: PolicedScan): boolean {
  if (policy.masks.size === 0) return false;
  const shown = result.outputs
    .flatMap(storedSlots)
    .filter(({ source, name }) => source === scan.source && policy.masks.has(name?.toLowerCase() ?? ''));
  return new Set(shown).size < shown.length;
}

/** The table's column that an output shows, through any subqueries. */
function storedSlots({ slots: [slot, rival] }: Output): readonly Slot[] {
  if (!slot || rival) return [];
  return slot.source.scan ? [slot] : slot.output ? storedSlots(slot.output) : [];
}
