import { NONE } from '../syntax/build.js';
import type { SetOperation } from '../syntax/tree.js';
import { bindBody } from './bind-query.js';
import { addQueryOutput, type Binder, type Scope } from './binder.js';
import type { Output, Relation } from './bound-query.js';
import { commonTypeOf } from './column-types.js';
import { columnsOf, NO_KEYS, newRelation, placedCount } from './relation.js';
import { computeOnOutput } from './source.js';

/** Called with the first arm of a CTE's UNION, before the arms that can name the CTE are bound. */
export type Recursion = (anchor: Relation) => void;

export function bindSetOperation(
  binder: Binder,
  outer: Scope | null,
  operation: SetOperation,
  recursion: Recursion | null,
): Relation {
  const arms: Relation[] = [];
  const lastOnly = binder.spec.scopes.onlyLastArmRecurses;
  const recursiveFrom = lastOnly ? operation.operands.length - 1 : 1;
  for (const operand of operation.operands) {
    if (arms[0] && arms.length === recursiveFrom && operation.operator === 'UNION' && !operation.byName)
      recursion?.(arms[0]);
    const arm = bindBody(binder, outer, operand, NONE);
    for (const output of arm.outputs) computeOnOutput(output);
    arms.push(arm);
  }
  const relation = newRelation(null);
  relation.stopsFilters = operation.operator !== 'UNION';
  const placed = Math.min(...arms.map(placedCount));
  const columns = operation.byName ? columnsByName(arms) : columnsOf(arms.map((arm) => arm.outputs));
  // By name, columns that are unknown or unnamed here could pair up in any way.
  const open = arms.some((arm) => arm.gaps.length > 0) || columns.some((column) => column[0]?.key === null);
  for (const [position, column] of columns.entries()) {
    const output = addQueryOutput(binder, relation, column[0]?.name ?? null, column[0]?.key ?? null);
    if (operation.byName ? open : position >= placed) continue;
    output.type = commonTypeOf(column);
    output.arms = relation.stopsFilters ? column.slice(0, 1) : column;
  }
  const firstGap = operation.byName ? (open ? 0 : undefined) : arms[0]?.gaps[0]?.at;
  if (firstGap !== undefined) relation.gaps.push({ at: firstGap, source: null, except: NO_KEYS });
  return relation;
}

function columnsByName(arms: readonly Relation[]): Output[][] {
  const columns = new Map<string | Output, Output[]>();
  for (const output of arms.flatMap((arm) => arm.outputs)) {
    const column = columns.get(output.key ?? output) ?? [];
    column.push(output);
    columns.set(output.key ?? output, column);
  }
  return [...columns.values()];
}
