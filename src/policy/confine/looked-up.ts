// Some engines list all of an `IN` subquery's rows first, which costs a look-up by key more than the look-up itself.
import type { Block, BoundQuery, Slot, Source } from '../../sql/bind/bound-query.js';
import { conjunctsOf, equatedColumns } from '../../sql/bind/equated.js';
import type { CatalogTable } from '../../sql/catalog.js';
import * as build from '../../sql/syntax/build.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { isSafeConstant } from '../failure/comparable.js';
import type { TablePolicy } from '../table-policy.js';
import { restricts, shownSlot } from './restrictions.js';

/** How many joins away from a constant a look-up is followed. */
const MOST_STEPS = 4;

/**
 * The scans of which the query asks for a few rows, by a unique key or by the row that they refer to.
 * It only chooses between two conditions that mean the same, so a wrong answer costs time and nothing else.
 */
export function lookedUpSources(
  bound: BoundQuery,
  policies: ReadonlyMap<Source, TablePolicy>,
  fenced: boolean,
): Set<Source> {
  const found = new Set<Source>();
  for (const block of bound.blocks) {
    const given = slotsHeldToConstants(bound, block);
    // A join's values do not reach inside a fence.
    for (let step = 0; given.size > 0 && step <= (fenced ? 0 : MOST_STEPS); step++) {
      const reached = block.sources.filter(
        (source) => !found.has(source) && hasKeyAmong(given, source, policies.get(source)),
      );
      if (reached.length === 0) break;
      for (const source of reached) found.add(source);
      for (const condition of block.conditions)
        for (const pair of equatedColumns(bound, condition)) {
          const [left, right] = [shownSlot(pair.left), shownSlot(pair.right)];
          if (found.has(left.source) && restricts(condition, right.source)) given.add(right);
          if (found.has(right.source) && restricts(condition, left.source)) given.add(left);
        }
    }
  }
  return found;
}

function slotsHeldToConstants({ references }: BoundQuery, block: Block): Set<Slot> {
  const slots = new Set<Slot>();
  for (const condition of block.conditions)
    for (const expr of conjunctsOf(condition.expr)) {
      const operand = heldToConstants(expr);
      const slot = operand && references.get(operand)?.[0];
      if (slot && restricts(condition, shownSlot(slot).source)) slots.add(shownSlot(slot));
    }
  return slots;
}

function heldToConstants(expr: Expr): Expr | null {
  if (expr.kind === 'in') return !expr.negated && expr.list.every(isSafeConstant) ? expr.operand : null;
  if (expr.kind !== 'binary' || expr.operator !== '=') return null;
  if (isSafeConstant(expr.right)) return expr.left;
  return isSafeConstant(expr.left) ? expr.right : null;
}

function hasKeyAmong(given: ReadonlySet<Slot>, source: Source, policy: TablePolicy | undefined): boolean {
  if (!policy) return false;
  const names = new Set<string | null>();
  for (const slot of source.slots.values())
    if (given.has(slot) && !policy.masks.has(slot.name?.toLowerCase() ?? '')) names.add(slot.name);
  if (names.size === 0) return false;
  const { primaryKey = [], uniqueKeys = [] } = policy.table as Partial<CatalogTable>;
  const routes = policy.rows?.routes.map(({ pairs }) => pairs.map(({ column }) => column)) ?? [];
  return [primaryKey, ...uniqueKeys, ...routes].some(
    (key) => key.length > 0 && key.every((name) => names.has(name)),
  );
}

const ANY_ROW = [build.selectItem(build.literal('number', '1'))];
const rewritten = new WeakMap<Expr, Expr>();

/** A policy's condition, with `EXISTS` for the `IN` of each `through`. The contract's own SQL is a leaf, and stays. */
export function rowByRow(condition: Expr): Expr {
  const known = rewritten.get(condition) ?? withExists(condition);
  rewritten.set(condition, known);
  return known;
}

function withExists(expr: Expr): Expr {
  if (expr.kind === 'logical') return { ...expr, operands: expr.operands.map(rowByRow) };
  if (expr.kind !== 'subquery' || expr.query.body.kind !== 'select') return expr;
  const { items, from, where } = expr.query.body;
  const listed = items[0]?.expr;
  if (!from || !listed || (expr.form !== 'in' && expr.form !== 'exists')) return expr;
  const conditions = [
    ...(expr.operand ? [build.binary('=', expr.operand, listed)] : []),
    ...(where ? [rowByRow(where)] : []),
  ];
  return build.subquery('exists', build.selectFrom(ANY_ROW, from, build.joined('AND', conditions)), 0);
}
