// A subquery has no schema, so `schema.table.column` must be respelt, and two tables of one name told apart.
import type { BoundQuery, Source } from '../../sql/bind/bound-query.js';
import type { Schema } from '../../sql/bind/schema.js';
import { identifier } from '../../sql/syntax/build.js';
import { SqlSyntaxError } from '../../sql/syntax/syntax-error.js';
import type { Expr, Identifier } from '../../sql/syntax/tree.js';
import { requalified } from '../requalified.js';
import type { PolicedScan } from './scan-subquery.js';

export const SCAN_ALIAS = 'policy_scan_';

/** Gives the scans that cannot keep their names new ones, and respells what refers to them in `expressions`. */
export function subqueryNames(
  bound: BoundQuery,
  { tableKey, spec }: Schema,
  ruled: readonly PolicedScan[],
  expressions: Map<Expr, Expr>,
): Map<Source, Identifier> {
  const spelledLong = new Set<Source>();
  for (const { source, count } of bound.qualifiers.values()) if (count > 1) spelledLong.add(source);
  const renamed = new Map<Source, Identifier>();
  const keyOf = ({ name }: Source): string => (name ? tableKey(name) : '');
  const sharesName = (source: Source, others: readonly Source[]): boolean =>
    others.some((other) => other !== source && !other.renames && keyOf(other) === keyOf(source));
  const everySource = spelledLong.size > 0 ? bound.blocks.flatMap(({ sources }) => sources) : [];
  for (const { scan } of ruled) {
    const { source, ref } = scan;
    const isLong = spelledLong.has(source);
    // Where a result's column is named after its SQL, a name of our own shows where to put the caller's back.
    const mustRename = isLong
      ? spec.columns.subqueryNamedAfterSql || sharesName(source, everySource)
      : !ref.alias &&
        source.block.sources.some(
          (other) =>
            other.scan?.table !== scan.table &&
            !other.scan?.ref.alias &&
            other.scan &&
            sharesName(source, [other]),
        );
    if (mustRename) renamed.set(source, identifier(`${SCAN_ALIAS}${renamed.size + 1}`));
  }
  if (spelledLong.size + renamed.size === 0) return renamed;

  const isRuled = new Set(ruled.map(({ scan }) => scan.source));
  for (const [ref, { source, count }] of bound.qualifiers) {
    const name = renamed.get(source) ?? (count > 1 && isRuled.has(source) ? source.name : null);
    if (!name || expressions.has(ref)) continue;
    if (ref.kind === 'column' && count === ref.parts.length && renamed.has(source))
      throw new SqlSyntaxError(
        'unsupported-syntax',
        `To read the whole row of ${source.name?.name}, give the table an alias of its own.`,
        ref.start,
      );
    expressions.set(ref, requalified(ref, count, name));
  }
  return renamed;
}
