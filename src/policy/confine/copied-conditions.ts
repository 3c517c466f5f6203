// A fence costs the indexes, so the query's conditions that cannot fail are copied inside it.
// Each rejects a null, so a row that it would reject later may as well be left out before any outer join.
import type { Block, BoundQuery, Condition, Slot, Source } from '../../sql/bind/bound-query.js';
import { commonType } from '../../sql/bind/column-types.js';
import { conjunctsOf, equatedColumns } from '../../sql/bind/equated.js';
import type { Schema } from '../../sql/bind/schema.js';
import type { ColumnType } from '../../sql/catalog.js';
import type { Policy } from '../../sql/dialects/questions/policy.js';
import type { Expr, Identifier } from '../../sql/syntax/tree.js';
import { isBlockedBy } from '../decide/terms.js';
import { constantComparesSafely, isSafeConstant, typesCompareSafely } from '../failure/comparable.js';
import { COMPARISONS } from '../failure/safe-expression.js';
import { columnOfRow, ROW_ALIAS } from '../names.js';
import type { TablePolicy } from '../table-policy.js';
import { restricts, shownSlot } from './restrictions.js';

/** A condition on one column. */
interface Test {
  isSafeOn(type: ColumnType | null): boolean;
  on(column: Expr): Expr;
}

/** More would only lengthen the query. */
const MOST_TESTS = 8;
const MOST_VALUES = 10_000;

export class CopiedConditions {
  readonly #forms: Policy;
  readonly #tests = new Map<Slot, Test[]>();
  readonly #read = new Set<Block>();
  #values = 0;

  constructor(
    private readonly bound: BoundQuery,
    { spec }: Schema,
    private readonly renamed: ReadonlyMap<Source, Identifier>,
    private readonly policies: ReadonlyMap<Source, TablePolicy>,
  ) {
    this.#forms = spec.policy;
  }

  for(source: Source, { alias }: TablePolicy): Expr[] {
    if (!this.#read.has(source.block)) this.#readBlock(source.block);
    const copies: Expr[] = [];
    for (const slot of source.slots.values())
      for (const test of this.#tests.get(slot) ?? [])
        if (slot.output?.stored && this.#isPlain(slot) && test.isSafeOn(slot.type))
          copies.push(test.on(columnOfRow(alias, slot.name ?? '')));
    return copies;
  }

  /** The query sees what is stored, and of the type that the binder gives. */
  #isPlain({ source, name, output }: Slot): boolean {
    const policy = this.policies.get(source);
    if (!policy) return [...this.policies.values()].every(({ masks }) => masks.size === 0);
    return (
      !policy.masks.has(name?.toLowerCase() ?? '') &&
      !isBlockedBy(policy.blocks, name ?? '') &&
      !output?.stored?.expression
    );
  }

  #readBlock(block: Block): void {
    this.#read.add(block);
    const followers = new Map<Slot, Slot[]>();
    const found: (readonly [Slot, Test])[] = [];
    for (const condition of block.conditions) {
      for (const expr of conjunctsOf(condition.expr)) found.push(...this.#testsIn(expr, condition));
      for (const { left, right } of equatedColumns(this.bound, condition)) {
        const [a, b] = [shownSlot(left), shownSlot(right)];
        if (!commonType(a.type, b.type) || !this.#isPlain(a) || !this.#isPlain(b)) continue;
        for (const [from, to] of [
          [a, b],
          [b, a],
        ] as const)
          if (restricts(condition, to.source)) followers.set(from, [...(followers.get(from) ?? []), to]);
      }
    }
    // The loop reaches what is added during it, so a test goes along a whole chain of joins.
    for (const [slot, test] of found) {
      const tests = this.#tests.get(slot) ?? [];
      if (tests.length >= MOST_TESTS || tests.includes(test)) continue;
      this.#tests.set(slot, [...tests, test]);
      for (const follower of followers.get(slot) ?? []) found.push([follower, test]);
    }
  }

  #testsIn(expr: Expr, condition: Condition): (readonly [Slot, Test])[] {
    const test = (operand: Expr, others: readonly Expr[], on: Test['on']): (readonly [Slot, Test])[] => {
      const slot = this.#slotOf(operand);
      if (!slot || !restricts(condition, slot.source)) return [];
      const outer = others.length === 1 && others[0] ? this.#outerSlot(others[0], condition.block) : null;
      if (outer)
        return [[slot, { on, isSafeOn: (type) => typesCompareSafely(type, outer.type, this.#forms) }]];
      if (!others.every(isSafeConstant)) return [];
      const isSafeOn = (type: ColumnType | null): boolean => {
        this.#values += others.length;
        return (
          this.#values <= MOST_VALUES &&
          others.every((each) => constantComparesSafely(each, type, this.#forms))
        );
      };
      return [[slot, { on, isSafeOn }]];
    };
    switch (expr.kind) {
      case 'binary':
        if (!COMPARISONS.has(expr.operator)) return [];
        return [
          ...test(expr.left, [expr.right], (left) => ({ ...expr, left })),
          ...test(expr.right, [expr.left], (right) => ({ ...expr, right })),
        ];
      case 'in':
        return expr.list.length > 0 ? test(expr.operand, expr.list, (operand) => ({ ...expr, operand })) : [];
      case 'between':
        return test(expr.operand, [expr.low, expr.high], (operand) => ({ ...expr, operand }));
      default:
        return [];
    }
  }

  #slotOf(expr: Expr): Slot | null {
    const [slot, rival] = this.bound.references.get(expr) ?? [];
    return slot && !rival ? shownSlot(slot) : null;
  }

  /** A column of an outer query, under a name that means the same inside the subquery. */
  #outerSlot(expr: Expr, block: Block): Slot | null {
    if (!this.#forms.copiesOuterConditions || expr.kind !== 'column' || expr.parts.length !== 2) return null;
    const slot = this.#slotOf(expr);
    const isSure = slot && !this.renamed.has(slot.source) && !expr.parts[0]?.key.startsWith(ROW_ALIAS);
    const table = slot?.source.scan && this.policies.get(slot.source)?.table;
    const isStored = table && 'kind' in table && table.kind === 'table';
    return isSure && isStored && slot.source.block !== block && this.#isPlain(slot) ? slot : null;
  }
}
