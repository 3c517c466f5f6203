import type { Expression, Reference } from '../../semantic/typed/expression.js';
import type { Grain } from '../../semantic/typed/time.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { type Field, grainNeeded, timeField } from '../rows/fields.js';
import type { Rows } from '../rows/rows.js';
import { coarsest, finest } from '../time/grains.js';
import type { Moment } from '../time/times.js';
import type { Source } from '../tree/source.js';
import { type Group, groupKey, type Question } from './context.js';

/** What a request says of a measure's own time. With an offset or a window, that is the time of the output. */
export class Timeline {
  /** By key. */
  readonly groups: ReadonlyMap<string, Group>;
  readonly otherGroups: ReadonlyMap<string, Group>;
  /** Filters on nothing but the time. */
  readonly filters: readonly Expression[];
  readonly mixedFilters: readonly Expression[];
  readonly otherFilters: readonly Expression[];

  constructor(
    private readonly rows: Rows,
    readonly question: Question,
    filters: readonly Expression[],
  ) {
    const keyed = question.groups.map((group, position) => [groupKey(position), group] as const);
    this.groups = new Map(keyed.filter(([, group]) => rows.isOwnTime(group)));
    this.otherGroups = new Map(keyed.filter(([key]) => !this.groups.has(key)));
    const timed = filters.filter(({ references }) =>
      [...references.values()].some((each) => this.isOwn(each)),
    );
    this.filters = timed.filter(({ references }) =>
      [...references.values()].every((each) => this.isOwn(each)),
    );
    this.mixedFilters = timed.filter((filter) => !this.filters.includes(filter));
    this.otherFilters = filters.filter((filter) => !timed.includes(filter));
  }

  /** The grain by which the time is kept. */
  get ownGrain(): Grain | null {
    return this.rows.time?.dimension.grain ?? null;
  }

  /** The request chooses some of the time. */
  get isNarrowed(): boolean {
    return this.question.range !== null || this.filters.length + this.mixedFilters.length > 0;
  }

  get finestGroup(): Grain | null {
    return finest([...this.groups.values()].map((group) => this.grainOf(group)));
  }

  /** Of the groups and the filters. */
  get finestNamed(): Grain | null {
    const references = [...this.filters, ...this.mixedFilters].flatMap((filter) => [
      ...filter.references.values(),
    ]);
    const named = references.flatMap((each) =>
      each.kind === 'dimension' && this.isOwn(each) ? this.grainOf(each) : [],
    );
    return finest([this.finestGroup, ...named]);
  }

  grainOf(group: Group): Grain {
    return coarsest([
      grainNeeded(this.rows.context, group) ?? this.ownGrain ?? 'day',
      this.ownGrain,
    ]) as Grain;
  }

  isOwn(reference: Reference): boolean {
    return reference.kind === 'dimension' && this.rows.isOwnTime(reference);
  }

  /** Puts the range and `filters` on `source`, whose time is `clock`, and gives the groups of that time. */
  readOn(
    source: Source,
    clock: Moment,
    filters: readonly Expression[],
    other: (reference: Reference) => Field,
  ): Map<string, Expr> {
    const { context } = this.rows;
    const field = (group: Group): Field => timeField(context, source, clock, group, this.ownGrain);
    const fieldOf = (reference: Reference): Field =>
      reference.kind === 'dimension' && this.isOwn(reference) ? field(reference) : other(reference);
    if (this.question.range) source.where.push(...context.times.within(clock, this.question.range));
    for (const filter of filters) source.where.push(this.rows.condition(filter, fieldOf));
    return new Map(Array.from(this.groups, ([key, group]) => [key, field(group).value()]));
  }
}
