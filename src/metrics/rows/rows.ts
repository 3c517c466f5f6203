import type { Dataset, Dimension, FoundDimension, Join } from '../../semantic/typed/dataset.js';
import { type Expression, type Reference, substitute } from '../../semantic/typed/expression.js';
import { METRIC_TIME } from '../../semantic/typed/time.js';
import * as build from '../../sql/syntax/build.js';
import type { Expr, FromItem } from '../../sql/syntax/tree.js';
import { isSameReach, NoSuchDimension, type Reached } from '../names/names.js';
import { isToMany } from '../names/paths.js';
import type { Context, Group } from '../plan/context.js';
import { settingOf } from '../plan/switches.js';
import { invalid } from '../refusal.js';
import type { Moment } from '../time/times.js';
import { Source } from '../tree/source.js';
import type { Use } from '../tree/steps.js';
import { condition, type Field, plainField, timeField } from './fields.js';
import { joinCondition } from './join-condition.js';
import { joinMetric } from './join-metric.js';
import { momentOf } from './moment-of.js';

/** One dataset in the FROM clause. */
export interface Place {
  readonly dataset: Dataset;
  readonly use: Use;
  readonly parent: Place | null;
  /** The first join on the way to it that can repeat a row of the root. */
  readonly repeatedBy: Join | null;
  readonly children: Map<Join, Place>;
}

const rowsOf = ({ rows }: Dataset): FromItem =>
  rows.kind === 'table'
    ? build.table(rows.name, 0)
    : { kind: 'derived', start: 0, lateral: false, query: rows.query, alias: null, sample: null };

/** The rows of a dataset, joined to others as their dimensions are asked for. */
export class Rows {
  readonly source: Source;
  readonly root: Place;
  /** In the order in which they were joined. */
  readonly places: Place[] = [];
  /** The metrics that are joined already. */
  readonly joinedMetrics = new Map<string, Use>();

  /** `time` is what `metric_time` stands for, and is undefined where there is no metric. */
  constructor(
    readonly context: Context,
    dataset: Dataset,
    readonly time?: FoundDimension | null,
  ) {
    const use = context.steps.use(rowsOf(dataset));
    this.root = { dataset, use, parent: null, repeatedBy: null, children: new Map() };
    this.source = new Source(use);
  }

  place(path: readonly Join[], from: Place = this.root): Place {
    return path.reduce((parent, join) => parent.children.get(join) ?? this.#join(parent, join), from);
  }

  /** Where a column of `dataset` is, for an expression that belongs to `from`. */
  placeOf(dataset: Dataset, from: Place): Place {
    for (let place: Place | null = from; place; place = place.parent)
      if (place.dataset === dataset) return place;
    return this.place(this.context.names.path(from.dataset, dataset, dataset.name), from);
  }

  value(expression: Expression, at: Place = this.root): Expr {
    return substitute(expression, (reference) => this.field(reference, at).value());
  }

  condition(expression: Expression, fieldOf = (reference: Reference): Field => this.field(reference)): Expr {
    return condition(this.context, expression, fieldOf);
  }

  field(reference: Reference, at: Place = this.root): Field {
    switch (reference.kind) {
      case 'column': {
        const { alias } = this.placeOf(reference.dataset, at).use;
        return plainField(build.column([build.identifier(alias), reference.column]));
      }
      case 'dimension':
        return this.group(reference);
      case 'metric':
      case 'per-row':
        return plainField(joinMetric(this, reference, at));
      case 'switch':
        return plainField(build.literal('string', settingOf(this.context.setting, reference.dimension)));
      case 'input':
        throw new Error('Only a derived metric has inputs.');
    }
  }

  group(group: Group): Field {
    const reached = this.reach(group);
    const { dimension, path } = reached;
    const mayBeText = !this.context.forms.answers.hasTimeTypes && dimension.type?.family === 'text';
    if (dimension.kind === 'time' || group.name === METRIC_TIME || (mayBeText && (group.grain || group.part)))
      return timeField(this.context, this.source, this.moment(reached), group, dimension.grain);
    if (group.grain || group.part)
      throw invalid(`${group.name} is not a time, so it has no grain. Name it alone.`);
    return plainField(this.value(dimension.value, this.place(path)));
  }

  reach({ name, found }: Pick<Group, 'name' | 'found'>): Reached {
    const { names } = this.context;
    if (found) return names.reach(found, this.root.dataset);
    return name === METRIC_TIME ? this.ownTime() : names.dimension(name, this.root.dataset);
  }

  ownTime(): Reached {
    const { names, view } = this.context;
    const { dataset } = this.root;
    if (!this.time || !view.visibility.seesDimension(this.time))
      throw new NoSuchDimension(
        METRIC_TIME,
        `A metric on ${dataset.name} has no time of its own: name a time dimension in its place, and filter it in where.`,
      );
    view.masks.refuse(this.time.dimension.value, METRIC_TIME);
    return names.reach(this.time, dataset, METRIC_TIME);
  }

  /** It names the measure's own time, as `metric_time` or by that dimension's name. */
  isOwnTime(group: Group): boolean {
    if (group.name === METRIC_TIME) return true;
    const reached = this.reach(group);
    return reached.dimension === this.time?.dimension && isSameReach(reached, this.ownTime());
  }

  moment({ dimension, path }: Reached): Moment {
    return this.momentAt(dimension, this.place(path));
  }

  momentAt(dimension: Dimension, at: Place): Moment {
    return momentOf(this, dimension, at);
  }

  #join(parent: Place, join: Join): Place {
    const { steps, view } = this.context;
    view.masks.refuse(join.on, `The join of ${join.from.name} to ${join.to.name}`, true);
    const repeats = isToMany(join);
    const place: Place = {
      dataset: join.to,
      use: steps.use(rowsOf(join.to)),
      parent,
      repeatedBy: parent.repeatedBy ?? (repeats ? join : null),
      children: new Map(),
    };
    this.source.join('left', place.use, joinCondition(this, join, place), repeats);
    parent.children.set(join, place);
    this.places.push(place);
    return place;
  }
}
