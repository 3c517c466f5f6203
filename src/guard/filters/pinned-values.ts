// The standard of `required_filter_values`: a column can hold only values that the query lists.
import type { Output, Slot } from '../../sql/bind/bound-query.js';
import { columnOf, commonType } from '../../sql/bind/column-types.js';
import type { ColumnType } from '../../sql/catalog.js';
import { NONE } from '../../sql/syntax/build.js';
import type { Expr, Literal } from '../../sql/syntax/tree.js';
import type { Claim } from './claims.js';
import { type Equality, equalitiesOf } from './equalities.js';
import type { FilterGraph, Standard } from './filter-graph.js';
import { constantOf } from './pin-value.js';
import type { Conclude } from './read-condition.js';

/** Literals that a column of this type is held to. */
export interface Pin {
  readonly type: ColumnType;
  readonly literals: readonly { readonly expr: Expr; readonly value: Literal }[];
  /** They are compared with the column, and so are printed in its type. Otherwise they are its values. */
  readonly compared: boolean;
}

export const PINNED_VALUES: Standard<Pin> = {
  carries: (a, b) => commonType(a, b) !== null,

  constant({ dialect }, { expressions, type }) {
    if (!type) return null;
    const literals = expressions.flatMap((expr) => {
      const value = constantOf(expr, dialect);
      return value ? { expr, value } : [];
    });
    return literals.length === expressions.length ? { type, literals, compared: false } : null;
  },

  read(graph, expr, holds, conclude) {
    for (const equality of equalitiesOf(graph.bound, expr, holds)) readEquality(graph, equality, conclude);
  },
};

function readEquality(graph: FilterGraph<Pin>, equality: Equality, conclude: Conclude<Pin>): void {
  const { subject, options, nullSafe, semiJoin } = equality;
  const slots = columnOf(graph.bound, subject);
  const type = slots[0]?.type;
  if (!slots[0] || !type) return;
  const claim =
    'relation' in options
      ? inOutput(graph, slots, options, semiJoin)
      : inList(graph, slots[0], type, options, nullSafe);
  if (claim) for (const slot of slots) conclude(slot, claim, 'closed');
}

function inOutput(
  graph: FilterGraph<Pin>,
  slots: readonly Slot[],
  output: Output,
  semiJoin: boolean,
): Claim<Pin> | null {
  if (!commonType(slots[0]?.type ?? null, output.type)) return null;
  if (semiJoin) graph.claims.link(graph.allRestricted(slots), graph.wanted(output));
  return graph.restricted(output);
}

function inList(
  graph: FilterGraph<Pin>,
  subject: Slot,
  type: ColumnType,
  options: readonly Expr[],
  nullSafe: boolean,
): Claim<Pin> | null {
  const literals: Pin['literals'][number][] = [];
  const claims: Claim<Pin>[] = [];
  for (const expr of options) {
    const value = constantOf(expr, graph.bound.dialect) ?? graph.bound.quotedStrings.get(expr);
    const others = value ? NONE : columnOf(graph.bound, expr);
    if (value && !(nullSafe && value.type === 'null')) literals.push({ expr, value });
    else if (nullSafe && others.some((other) => canTurnNull(other, subject))) return null;
    else if (commonType(type, others[0]?.type ?? null)) claims.push(graph.allRestricted(others));
    else return null;
  }
  if (literals.length > 0) claims.push(graph.claims.fact({ type, literals, compared: true }));
  return claims.length > 0 ? graph.claims.all(claims) : null;
}

/** A table's pinned column is never null, unless an outer join or a rollup makes it so before `seenBy` meets it. */
function canTurnNull({ source }: Slot, seenBy: Slot): boolean {
  return !source.scan || source.optional || (source.block.grouped && source.block !== seenBy.source.block);
}
