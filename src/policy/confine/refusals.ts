// What works on a real table and not on the subquery that stands for it.

import type { BoundQuery, Scan } from '../../sql/bind/bound-query.js';
import type { Schema } from '../../sql/bind/schema.js';
import { fullName } from '../../sql/catalog.js';
import { printExpression } from '../../sql/print/print.js';
import { SqlSyntaxError } from '../../sql/syntax/syntax-error.js';
import type { Expr } from '../../sql/syntax/tree.js';
import type { PolicedScan } from './scan-subquery.js';

const unsupported = (message: string, start: number): SqlSyntaxError =>
  new SqlSyntaxError('unsupported-syntax', message, start);

export function refuseTableOnlyForms(
  bound: BoundQuery,
  { spec }: Schema,
  ruled: readonly PolicedScan[],
): void {
  for (const { scan, policy } of ruled) {
    const { ref, source, wideReads } = scan;
    const table = fullName(policy.table);
    if (ref.sample && policy.rows && !spec.policy.samplesSubqueries)
      throw unsupported(
        `TABLESAMPLE cannot sample only your rows of ${table}. Use ORDER BY random() with a LIMIT.`,
        ref.sample.start,
      );
    const search = bound.textSearches.find(({ searched }) =>
      searched.some((name) => isColumnOf(bound, name, scan)),
    );
    if (search)
      throw unsupported(
        `Full-text MATCH searches and ranks all of ${table}, not only what you may see. Use LIKE.`,
        search.start,
      );
    const hidden = source.relation.hidden.find((output) => output.stored && source.slots.has(output));
    if (
      hidden &&
      (wideReads.length > 0 || source.relation.outputs.every((output) => source.slots.has(output))) &&
      bound.stars.size > 0
    )
      throw unsupported(
        `A query that names the invisible column ${hidden.name} of ${table} must name the others too, without *.`,
        ref.start,
      );
  }
}

/** In doubt it is. */
function isColumnOf(bound: BoundQuery, name: Expr, { source }: Scan): boolean {
  return bound.references.get(name)?.some((slot) => slot.source === source) ?? true;
}

/** The policy's `TRUE` or `current_date` would mean the query's column of that name, in some engines. */
export function refuseShadowedWords(
  bound: BoundQuery,
  { spec }: Schema,
  ruled: readonly PolicedScan[],
): void {
  const words = spec.policy.shadowableWords;
  if (!words) return;
  const taken: string[] = [];
  for (const { key } of bound.outputs) if (key && words.test(key)) taken.push(key);
  for (const { sources } of bound.blocks)
    for (const { name } of sources) if (name && words.test(name.key)) taken.push(name.key);
  if (taken.length === 0) return;
  for (const word of new Set(taken)) {
    const inPolicy = new RegExp(`(?<![\\w"'])${word}(?![\\w"'])`, 'i');
    const parts = ruled.flatMap(({ policy: { rows, masks } }) => [
      ...(rows ? [rows.condition] : []),
      ...Array.from(masks.values(), ({ value }) => value),
    ]);
    if (parts.some((part) => inPolicy.test(printExpression(part, spec.name))))
      throw unsupported(
        `Nothing may be named "${word}" in a query of these tables. Choose another alias.`,
        0,
      );
  }
}
