// Which columns of a query are restricted.
//
// A column of a source is restricted if filtering that source on it, before anything else, would leave the
// query's result as it is. A condition restricts the columns that it reaches. An equality passes that on. So
// does a subquery: outwards, since its column then holds only such values; and inwards, where every reader
// restricts the column and nothing in between, such as a limit, looks at the other rows.
import type { Block, BoundQuery, Condition, Output, Slot } from '../../sql/bind/bound-query.js';
import type { ColumnType } from '../../sql/catalog.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { type Claim, Claims } from './claims.js';
import { partitionKeys } from './partition-keys.js';
import { effectiveConditions, reaches } from './reach.js';
import { type Conclude, readCondition } from './read-condition.js';

/** What counts as restricting a column: a list of values, or any real condition. */
export interface Standard<Evidence> {
  /** Reads one comparison. `holds` is false under a NOT. */
  read(graph: FilterGraph<Evidence>, expr: Expr, holds: boolean, conclude: Conclude<Evidence>): void;
  /** Whether what is known of a column of one type says as much of an equal column of the other. */
  carries(a: ColumnType | null, b: ColumnType | null): boolean;
  /** The evidence that a computed column is restricted from the start. */
  constant(bound: BoundQuery, output: Output): Evidence | null;
}

export class FilterGraph<Evidence> {
  readonly claims = new Claims<Evidence>();
  readonly #restricted = new Map<Slot | Output, Claim<Evidence>>();
  readonly #wanted = new Map<Output, Claim<Evidence>>();
  readonly #partitionKeys = new Map<Block, ReadonlySet<Slot>>();

  constructor(
    readonly bound: BoundQuery,
    readonly standard: Standard<Evidence>,
  ) {
    const readings = new Map<Output, Claim<Evidence>[]>();
    for (const block of bound.blocks) {
      for (const condition of effectiveConditions(bound, block)) this.#addCondition(condition);
      for (const source of block.sources)
        if (!source.scan) for (const slot of source.slots.values()) this.#addReading(slot, readings);
    }
    for (const [output, claims] of readings)
      if (claims.length === output.relation.readers)
        this.claims.link(this.claims.all(claims), this.wanted(output));
    for (const output of bound.outputs) this.#addOutput(output);
  }

  readComparison(expr: Expr, holds: boolean, conclude: Conclude<Evidence>): void {
    this.standard.read(this, expr, holds, conclude);
  }

  /** A source's column is restricted, or an output holds only restricted values and nulls. */
  restricted(column: Slot | Output): Claim<Evidence> {
    return this.#claim(this.#restricted, column);
  }

  allRestricted(columns: readonly (Slot | Output)[]): Claim<Evidence> {
    return this.claims.all(columns.map((column) => this.restricted(column)));
  }

  /** Whatever reads the output keeps only its restricted values. */
  wanted(output: Output): Claim<Evidence> {
    return this.#claim(this.#wanted, output);
  }

  #claim<Key>(claims: Map<Key, Claim<Evidence>>, key: Key): Claim<Evidence> {
    let claim = claims.get(key);
    if (!claim) {
      claim = this.claims.any();
      claims.set(key, claim);
    }
    return claim;
  }

  #addCondition(condition: Condition): void {
    const conclude: Conclude<Evidence> = (slot, claim) => {
      if (reaches(condition, slot)) this.claims.link(claim, this.restricted(slot));
    };
    for (const [a, b] of condition.equated) {
      if (!this.standard.carries(a.type, b.type)) continue;
      conclude(a, this.restricted(b), 'closed');
      conclude(b, this.restricted(a), 'closed');
    }
    if (condition.expr) readCondition(this, condition.expr, conclude);
  }

  #addReading(slot: Slot, readings: Map<Output, Claim<Evidence>[]>): void {
    const { output } = slot;
    if (!output) return;
    this.claims.link(this.restricted(output), this.restricted(slot));
    const claims = readings.get(output);
    if (claims) claims.push(this.restricted(slot));
    else readings.set(output, [this.restricted(slot)]);
  }

  #addOutput(output: Output): void {
    const { slots, arms, loopsBackTo, relation, type } = output;
    if (output.expressions.length > 0) {
      const evidence = this.standard.constant(this.bound, output);
      if (evidence !== null) this.claims.link(this.claims.fact(evidence), this.restricted(output));
    }
    if (loopsBackTo && this.standard.carries(type, loopsBackTo.type))
      this.claims.loop(this.restricted(output), this.restricted(loopsBackTo));
    if (slots.length + arms.length === 0 || !this.standard.carries(type, type)) return;
    this.claims.link(this.allRestricted(slots.length > 0 ? slots : arms), this.restricted(output));
    if (relation.stopsFilters) return;
    for (const arm of arms) this.claims.link(this.wanted(output), this.wanted(arm));
    for (const slot of slots)
      if (passes(output, slot) && this.#keepsWindowsWhole(relation.block, slot))
        this.claims.link(this.wanted(output), this.restricted(slot));
  }

  /** A filter on what every window is partitioned by drops whole partitions, and changes no other. */
  #keepsWindowsWhole(block: Block | null, slot: Slot): boolean {
    if (!block?.windowed) return true;
    const keys = this.#partitionKeys.get(block) ?? partitionKeys(this.bound, block);
    this.#partitionKeys.set(block, keys);
    return keys.has(slot);
  }
}

/** Whether a filter on the output could be applied to the column that it shows. */
function passes({ relation: { block } }: Output, slot: Slot): boolean {
  if (slot.source.sealedAt !== Number.POSITIVE_INFINITY) return false;
  return block === null || (slot.source.block === block && (!block.grouped || block.groupKeys.has(slot)));
}
